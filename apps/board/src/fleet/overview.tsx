import { Fragment, type ReactNode } from 'react';
import { Link } from 'wouter';
import type { ClosedTotals, FleetAgent } from '#replies';
import { usePlace } from '../place/place.ts';
import { ACTIVITIES } from '../show/activity.tsx';
import { counted } from '../show/amounts.ts';
import { costInFigures } from '../show/cost.tsx';
import { Tiles } from '../show/tiles.tsx';
import { needsPerson } from './arrange.ts';

function headline(urgent: number): string {
  if (urgent === 0) return 'No agent needs you';
  return urgent === 1 ? '1 agent needs you' : `${urgent.toLocaleString()} agents need you`;
}

function spending(open: FleetAgent[], closed: ClosedTotals | undefined): string {
  const costs = open.flatMap(({ usage }) => usage?.costUsd ?? []);
  const costed = costs.length + (closed?.costed ?? 0);
  if (costed === 0) return '';
  const parts = [closed, ...open.map(({ usage }) => usage)];
  const total = costInFigures({
    costUsd: costs.reduce((sum, cost) => sum + cost, closed?.costUsd ?? 0),
    costEstimated: parts.some((part) => part?.costEstimated) || undefined,
    costIncomplete: parts.some((part) => part?.costIncomplete) || undefined,
  });
  const some = costed < open.length + (closed?.count ?? 0) && `the ${costed.toLocaleString()} with a known cost`;
  const whose = [some, !closed && 'those open then'].filter(Boolean).join(' of ');
  return ` · ${total} spent${whose && ` by ${whose}`}`;
}

interface Props {
  agents: FleetAgent[];
  leads: FleetAgent[];
  closed?: ClosedTotals;
}

export function Overview({ agents, leads, closed }: Props): ReactNode {
  const { place, go, linkTo } = usePlace();
  const open = agents.filter((agent) => !agent.closed);
  const tiles = Object.entries(ACTIVITIES).map(([activity, look]) => ({
    ...look,
    value: activity,
    amount: open.filter((agent) => agent.activity === activity).length,
  }));
  return (
    <section className="overview" aria-label="Overview">
      <div className="page-head">
        <h1>{headline(agents.filter(needsPerson).length)}</h1>
        <p className="muted">
          {counted(open.length, 'agent')}
          {closed && closed.count > 0 && `, and ${closed.count.toLocaleString()} closed`}
          {leads.map(({ instanceId, name }, index) => (
            <Fragment key={instanceId}>
              {index > 0 ? ', ' : ` · ${leads.length === 1 ? 'Lead' : 'Leads'}: `}
              <Link href={linkTo({ lead: instanceId })}>
                <bdi>{name}</bdi>
              </Link>
            </Fragment>
          ))}
          {spending(open, closed)}
        </p>
      </div>
      <Tiles tiles={tiles} chosen={place.activity} onChoose={(activity) => go({ activity })} />
    </section>
  );
}
