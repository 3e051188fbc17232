import type { StatusEntry } from '@muster/payload';
import { Fragment, type ReactNode } from 'react';
import { Link } from 'wouter';
import { usePlace } from '../frame/place.ts';
import { ACTIVITIES } from '../show/activity.tsx';
import { counted, dollars } from '../show/amounts.ts';
import { Shares } from '../show/shares.tsx';
import { needsPerson } from './arrange.ts';

function headline(urgent: number): string {
  if (urgent === 0) return 'No agent needs you';
  return urgent === 1 ? '1 agent needs you' : `${urgent.toLocaleString()} agents need you`;
}

function spending(agents: StatusEntry[]): string {
  const costs = agents.flatMap(({ usage }) => usage?.costUsd ?? []);
  if (costs.length === 0) return '';
  const total = dollars(costs.reduce((sum, cost) => sum + cost));
  return ` · ${total} spent${costs.length < agents.length ? ` by the ${costs.length.toLocaleString()} with a known cost` : ''}`;
}

export function Overview({ agents, leads }: { agents: StatusEntry[]; leads: StatusEntry[] }): ReactNode {
  const { place, adjust, linkTo } = usePlace();
  const shares = Object.entries(ACTIVITIES).map(([activity, look]) => ({
    ...look,
    activity,
    amount: agents.filter((agent) => agent.activity === activity).length,
  }));
  return (
    <section className="overview" aria-label="Overview">
      <div className="page-head">
        <h1>{headline(agents.filter(needsPerson).length)}</h1>
        <p className="muted">
          {counted(agents.length, 'agent')}
          {leads.map(({ instanceId, name }, index) => (
            <Fragment key={instanceId}>
              {index > 0 ? ', ' : ` · ${leads.length === 1 ? 'Lead' : 'Leads'}: `}
              <Link href={linkTo({ lead: instanceId })}>
                <bdi>{name}</bdi>
              </Link>
            </Fragment>
          ))}
          {spending(agents)}
        </p>
      </div>
      <Shares shares={shares} />
      <div className="tiles">
        {shares.map(({ activity, name, tone, amount }) => (
          <button
            key={activity}
            type="button"
            className="tile"
            data-tone={tone}
            data-none={amount === 0}
            aria-pressed={place.activity === activity}
            onClick={() => adjust({ activity: place.activity === activity ? undefined : activity })}
          >
            <span>
              <i className="dot" />
              {name}
            </span>{' '}
            <b>{amount.toLocaleString()}</b>
          </button>
        ))}
      </div>
    </section>
  );
}
