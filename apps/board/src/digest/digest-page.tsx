import type { ReactNode } from 'react';
import type { DigestPageReply, FleetAgent } from '#replies';
import { FLEET, usePlace } from '../place/place.ts';
import { useKeptScroll } from '../place/scroll.ts';
import { useKeys } from '../place/use-keys.ts';
import { ActivityPill, Circumstances } from '../show/activity.tsx';
import { AgentLink } from '../show/agent-link.tsx';
import { uncounted } from '../show/amounts.ts';
import { Card } from '../show/card.tsx';
import { Choice } from '../show/choice.tsx';
import { Reading } from '../show/reading.tsx';
import { Ago, localTime } from '../show/times.tsx';
import { useAgents } from '../show/use-agents.ts';
import { ItemList } from '../work/item-list.tsx';
import { Charts, Figures } from './figures.tsx';
import { useLastLook } from './last-look.ts';
import { useDigest } from './use-digest.ts';

const MOST_STUCK = 20;

const SPANS = [
  ['Day', '1d', 'The last day'],
  ['Week', '1w', 'The last week'],
  ['Two weeks', '2w', 'The last two weeks'],
] as const;

function Stuck(): ReactNode {
  const isStuck = ({ activity, closed }: FleetAgent): boolean =>
    !closed && (activity === 'needs_input' || activity === 'stalled');
  const stuck = [...useAgents().values()].filter(isStuck);
  return (
    <Card title="Needs you now">
      {stuck.length === 0 && <p className="muted">No agent needs input or has stalled.</p>}
      <ul className="entries">
        {stuck.slice(0, MOST_STUCK).map((agent) => (
          <li key={agent.instanceId}>
            <div className="order-head">
              <ActivityPill agent={agent} />
              <AgentLink agent={agent} />
              <span className="small muted">
                <Circumstances agent={agent} />
              </span>
            </div>
            <p className="prose clamped" dir="auto">
              {uncounted(agent.question)}
            </p>
          </li>
        ))}
      </ul>
      {stuck.length > MOST_STUCK && <p className="small muted">The fleet has all {stuck.length.toLocaleString()}.</p>}
    </Card>
  );
}

function Acts({ acts: { total, rows } }: Pick<DigestPageReply, 'acts'>): ReactNode {
  return (
    <Card title="Irreversible acts">
      {total === 0 && <p className="muted">None was observed.</p>}
      <ul className="entries">
        {rows.map((act) => (
          <li key={act.position}>
            <div className="order-head">
              <span className="tag" data-tone={act.acknowledged ? 'gray' : act.violation ? 'red' : 'violet'}>
                {act.kind}
              </span>
              <AgentLink agent={act} />
              <span className="small muted">
                <Ago time={act.at} />
                {act.ok === null && ' · unconfirmed'}
                {act.violation && ' · beyond its authority'}
                {act.acknowledged && ' · acknowledged'}
              </span>
            </div>
            <p className="prose clamped" dir="auto">
              {act.summary}
            </p>
          </li>
        ))}
      </ul>
      {total > rows.length && <p className="small muted">These are the latest of {total.toLocaleString()}.</p>}
    </Card>
  );
}

function Digest({ digest }: { digest: DigestPageReply }): ReactNode {
  useKeptScroll();
  const groups = [
    { name: 'Handed back, and still waiting', ...digest.handedBack },
    { name: 'Failed', ...digest.failed },
    { name: 'Left unlanded', ...digest.unlanded },
    { name: 'Landed', ...digest.landed },
  ].filter(({ total }) => total > 0);
  return (
    <>
      <section className="card panel summary" aria-label="In figures">
        <p className="small muted">Since {localTime(digest.since)}</p>
        <Figures digest={digest} />
        <Charts days={digest.days} />
      </section>
      <div className="pair">
        <Stuck />
        <Acts acts={digest.acts} />
      </div>
      {groups.length > 0 && <ItemList groups={groups} />}
    </>
  );
}

export function DigestPage(): ReactNode {
  const { place, go } = usePlace();
  const { leftAt } = useLastLook();
  useKeys({ Escape: () => go(FLEET) });
  const span = SPANS.find(([, age]) => age === place.since) ?? (leftAt ? undefined : SPANS[0]);
  const options = [
    ...(leftAt ? [['Last look', undefined] as const] : []),
    ...SPANS.map(([name, age]) => [name, age] as const),
  ];
  return (
    <div className="stack">
      <div className="page-head">
        <h1>{span?.[2] ?? 'Since you last looked'}</h1>
        <Choice label="Since" options={options} value={span?.[1]} onChoose={(since) => go({ since })} />
      </div>
      <Reading view={useDigest(span?.[1] ?? leftAt)}>{(digest) => <Digest digest={digest} />}</Reading>
    </div>
  );
}
