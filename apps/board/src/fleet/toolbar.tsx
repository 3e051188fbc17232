import type { Flag } from '@muster/payload';
import { Archive, FileClock, ShieldAlert, TriangleAlert, Zap } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FleetAgent } from '#replies';
import { usePlace } from '../place/place.ts';
import { useKeys } from '../place/use-keys.ts';
import type { Tone } from '../show/activity.tsx';
import { Choice } from '../show/choice.tsx';
import { SearchField } from '../show/search-field.tsx';
import { CLOSED, FLAGS } from './arrange.ts';

const FILTERS: [Flag, name: string, Tone, icon: ReactNode][] = [
  ['violations', 'Violations', 'red', <ShieldAlert key="" />],
  ['irreversibleActs', 'Irreversible acts', 'violet', <Zap key="" />],
  ['warnings', 'Warnings', 'amber', <TriangleAlert key="" />],
  ['leftover', 'Leftover files', 'amber', <FileClock key="" />],
];

const VIEWS = [
  ['List', undefined],
  ['Tree', 'tree'],
] as const;

interface Props {
  agents: FleetAgent[];
  /** How many agents are closed. */
  closed: number;
  /** How many the list has, in words. */
  matched?: string;
}

export function Toolbar({ agents, closed, matched }: Props): ReactNode {
  const { place, go } = usePlace();
  useKeys({ t: () => go({ view: place.view ? undefined : 'tree' }) });
  return (
    <div className="toolbar">
      <SearchField part="q" label="Search agents" placeholder="Name, item, branch…" />
      <div className="filters">
        {FILTERS.map(([flag, name, tone, icon]) => (
          <button
            key={flag}
            type="button"
            data-tone={tone}
            aria-pressed={place.has === flag}
            onClick={() => go({ has: place.has === flag ? undefined : flag })}
          >
            {icon}
            {name} <b>{agents.filter(FLAGS[flag]).length.toLocaleString()}</b>
          </button>
        ))}
        {closed > 0 && (
          <button
            type="button"
            data-tone="gray"
            aria-pressed={place.activity === CLOSED}
            onClick={() => go({ activity: place.activity === CLOSED ? undefined : CLOSED })}
          >
            <Archive />
            Closed <b>{closed.toLocaleString()}</b>
          </button>
        )}
      </div>
      <span className="muted matched" role="status">
        {matched}
      </span>
      <Choice label="View" options={VIEWS} value={place.view} onChoose={(view) => go({ view })} />
    </div>
  );
}
