import { type FormEvent, type ReactNode, useState } from 'react';
import type { Movable } from '#replies';
import { useOrder } from '../server/orders.ts';
import { useView } from '../server/views.ts';
import { ACTIVITIES } from '../show/activity.tsx';
import { counted } from '../show/amounts.ts';
import { Card } from '../show/card.tsx';
import { Failed } from './failed.tsx';

interface Props {
  instanceId: string;
  name: string;
  movable: Movable;
}

/** Give it the run's id as its key: a choice of heir then goes with the work that it was for. */
export function HandOver({ instanceId, name, movable: { runId, unfinished, goals } }: Props): ReactNode {
  const order = useOrder();
  const [to, setTo] = useState('');
  const heirs = Object.values(useView('fleet', {}).data?.agents ?? {}).filter(
    (agent) => agent.instanceId !== instanceId && !agent.closed && (agent.canWork || agent.instanceId === to),
  );
  function send(event: FormEvent): void {
    event.preventDefault();
    order.mutate({ action: 'handOver', instanceId, runId, to: to || undefined });
  }
  const taken = [unfinished, goals > 0 && counted(goals, 'queued goal')].filter(Boolean).join(' and ');
  return (
    <Card title="Hand over">
      <p className="muted prose">
        Takes <bdi>{taken}</bdi> from <bdi>{name}</bdi>, with any goal that a backlog holds for it.{' '}
        {unfinished && 'Whoever gets it is told the checkout, the branch, the files and the last answer.'}
      </p>
      <form className="hand-over" onSubmit={send}>
        <select aria-label="Hand over to" value={to} onChange={({ target }) => setTo(target.value)}>
          <option value="">The next free Pilot</option>
          {heirs.map((heir) => (
            <option key={heir.instanceId} value={heir.instanceId}>
              {[heir.name, heir.repo?.name, ACTIVITIES[heir.activity].name].filter(Boolean).join(' · ')}
            </option>
          ))}
        </select>
        <button type="submit" disabled={order.isPending}>
          Hand over
        </button>
      </form>
      <Failed order={order} about={to} />
    </Card>
  );
}
