import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AgentReply } from '#replies';
import { Failed } from '../orders/failed.tsx';
import { useOrder } from '../server/orders.ts';
import { counted } from '../show/amounts.ts';
import { Card } from '../show/card.tsx';
import { Ago } from '../show/times.tsx';
import { actState, actTone } from './marks.ts';

const ROUTINE_SHOWN = 4;

/** It acknowledges up to the newest act on show, so none is swept along unseen. */
export function Acts({ page, enabled }: { page: AgentReply; enabled: boolean }): ReactNode {
  const { agent, timeline, pendingActs, pendingOmitted } = page;
  const order = useOrder();
  const routine = Object.values(timeline.acts).filter((act) => !act.pending);
  const acts = [...pendingActs.toReversed(), ...routine.slice(-ROUTINE_SHOWN).reverse()];
  const hasGap = agent.warnings?.some(({ code }) => code === 'events_lost');
  const covered = [
    pendingActs.length > 0 && counted(pendingActs.length, 'act'),
    hasGap && pendingOmitted === 0 && 'the gap',
  ].filter(Boolean);
  const upTo = hasGap && pendingOmitted === 0 ? page.position : pendingActs.at(-1)?.position;
  const button = enabled && upTo && (
    <button
      type="button"
      disabled={order.isPending}
      onClick={() => order.mutate({ action: 'acknowledge', instanceId: agent.instanceId, upTo })}
    >
      <Check />
      Acknowledge {covered.join(' and ')}
    </button>
  );
  return (
    <Card title="Acts" aside={button}>
      {upTo && <Failed order={order} about={pendingActs[0]?.position} />}
      {pendingOmitted > 0 && (
        <p className="small muted">
          These are the oldest. The other {pendingOmitted.toLocaleString()} are listed once you acknowledge them.
        </p>
      )}
      {acts.length === 0 && (
        <p className="muted">{agent.actsCount ? 'None lately. The history has the earlier ones.' : 'None observed.'}</p>
      )}
      {acts.length > 0 && (
        <ul className="entries">
          {acts.map((act) => (
            <li key={act.position}>
              <p className="prose">
                <span className="tag" data-tone={act.pending ? actTone(act) : 'gray'}>
                  {act.kind}
                </span>{' '}
                <bdi>{act.summary}</bdi>
              </p>
              {act.command && <code className="prose small">{act.command}</code>}
              <p className="small muted">
                <Ago time={act.at} /> · {actState(act)}
                {!act.pending && actTone(act) !== 'gray' && ', acknowledged'}
              </p>
            </li>
          ))}
        </ul>
      )}
    </Card>
  );
}
