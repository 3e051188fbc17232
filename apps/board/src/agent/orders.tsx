import type { RunView } from '@muster/payload';
import { Square } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { AgentReply, OrderView } from '#replies';
import { Failed } from '../orders/failed.tsx';
import { useOrder } from '../server/orders.ts';
import type { Tone } from '../show/activity.tsx';
import { counted, runInWords } from '../show/amounts.ts';
import { Card } from '../show/card.tsx';
import { LongText } from '../show/long-text.tsx';
import { Notice } from '../show/notice.tsx';
import { Ago } from '../show/times.tsx';
import { forTheOwner } from '../show/warnings.ts';

const STATES: Record<OrderView['state'], { name: string; tone: Tone; meaning: string }> = {
  sent: { name: 'Sent', tone: 'amber', meaning: 'The agent has not taken it yet.' },
  received: { name: 'Received', tone: 'green', meaning: 'The agent has taken it.' },
  withdrawn: { name: 'Withdrawn', tone: 'gray', meaning: 'It was taken back before the agent took it.' },
  dropped: { name: 'Dropped', tone: 'red', meaning: 'The agent or the run ended before it was taken.' },
};

function kindOf({ kind, answers, workItem }: OrderView): string {
  if (kind === 'goal') return workItem ? `Goal for ${workItem}` : 'Goal';
  if (kind === 'stop') return 'Stop';
  return answers ? 'Answer' : 'Message';
}

function Order({ order, instanceId }: { order: OrderView; instanceId?: string }): ReactNode {
  const { orderId, kind, state, sentAt, settledAt, by, text, runId, answers } = order;
  const withdrawal = useOrder();
  const { name, tone, meaning } = STATES[state];
  return (
    <li>
      <div className="order-head">
        <span className="tag" data-tone={tone} title={meaning}>
          {name}
        </span>
        <b className="prose">{kindOf(order)}</b>
        <span className="small muted">
          from <bdi>{by ?? 'you'}</bdi>, <Ago time={settledAt ?? sentAt} />
        </span>
        {instanceId && state === 'sent' && (
          <button
            type="button"
            className="more small"
            disabled={withdrawal.isPending}
            onClick={() => withdrawal.mutate({ action: 'withdraw', instanceId, orderId })}
          >
            Withdraw
          </button>
        )}
      </div>
      {answers && (
        <p className="prose clamped small muted">
          To: <bdi>{answers.text}</bdi>
        </p>
      )}
      <LongText text={kind === 'stop' ? runInWords(runId ?? '', text) : text} />
      {state === 'dropped' && <p className="small muted">{meaning}</p>}
      <Failed order={withdrawal} about={state} />
    </li>
  );
}

/** The queue, in the order in which the agent takes it, and then what became of earlier orders. */
export function Orders({ page, enabled }: { page: AgentReply; enabled: boolean }): ReactNode {
  const all = Object.values(page.orders);
  if (all.length === 0) return null;
  const waiting = all.filter(({ state }) => state === 'sent');
  const settled = all.filter(({ state }) => state !== 'sent').reverse();
  return (
    <Card title="Orders" aside={waiting.length > 0 && <span className="small muted">{waiting.length} waiting</span>}>
      {page.delivery?.map(({ code, message }) => (
        <Notice key={code} tone="amber">
          {forTheOwner(message)}
        </Notice>
      ))}
      <ul className="entries">
        {[...waiting, ...settled].map((order) => (
          <Order key={order.orderId} order={order} instanceId={enabled ? page.agent.instanceId : undefined} />
        ))}
      </ul>
    </Card>
  );
}

/** Give it the run's id as its key: a confirmation then goes with the run that it was for. */
export function StopButton({ page, run }: { page: AgentReply; run: RunView }): ReactNode {
  const order = useOrder();
  const [asking, setAsking] = useState(false);
  const { runId, objective } = run;
  const queued = Object.values(page.orders).filter(({ kind, state }) => kind === 'goal' && state === 'sent').length;
  const stop = (): void => order.mutate({ action: 'stop', instanceId: page.agent.instanceId, runId });
  return (
    <div className="stop">
      {asking && (
        <p role="status">
          Stop <bdi>{runInWords(runId, objective)}</bdi>?{' '}
          {queued > 0 && `The agent then goes on to ${counted(queued, 'queued goal')}, unless withdrawn.`}
        </p>
      )}
      <button
        type="button"
        className={asking ? 'danger' : undefined}
        disabled={order.isPending}
        onClick={asking ? stop : () => setAsking(true)}
      >
        <Square />
        {asking ? 'Yes, stop it' : 'Stop'}
      </button>
      {asking && (
        <button type="button" onClick={() => setAsking(false)}>
          Keep going
        </button>
      )}
      <Failed order={order} about={asking} />
    </div>
  );
}
