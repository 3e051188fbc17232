import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AgentReply } from '#replies';
import { counted } from '../show/amounts.ts';
import { Card } from '../show/card.tsx';
import { Ago } from '../show/times.tsx';
import { actState, actTone } from './marks.ts';
import { Outcome, useOrder } from './use-order.tsx';

const ROUTINE_SHOWN = 4;

/** It acknowledges up to the position on show, so an act that lands meanwhile is not swept along unseen. */
export function Acts({
  page: { agent, timeline, position },
  enabled,
}: {
  page: AgentReply;
  enabled: boolean;
}): ReactNode {
  const acknowledge = useOrder<{ acknowledged: number }>(agent, 'acknowledge_acts');
  const acts = timeline.acts.toReversed().filter((act, index) => act.pending || index < ROUTINE_SHOWN);
  const button = enabled && acts.some((act) => act.pending) && (
    <button type="button" disabled={acknowledge.isPending} onClick={() => acknowledge.mutate({ upTo: position })}>
      <Check />
      Acknowledge
    </button>
  );
  return (
    <Card title="Acts" aside={button}>
      <Outcome order={acknowledge}>{({ acknowledged }) => `Acknowledged ${counted(acknowledged, 'act')}.`}</Outcome>
      {acts.length === 0 && <p className="muted">None observed.</p>}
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
