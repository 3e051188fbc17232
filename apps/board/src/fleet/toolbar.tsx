import type { Flag, StatusEntry } from '@muster/payload';
import { FileClock, Search, ShieldAlert, TriangleAlert, Zap } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { usePlace } from '../frame/place.ts';
import { useKeys } from '../frame/use-keys.ts';
import type { Tone } from '../show/activity.tsx';
import { Choice } from '../show/choice.tsx';
import { FLAGS } from './arrange.ts';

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

export function Toolbar({ agents, matched }: { agents: StatusEntry[]; matched?: number }): ReactNode {
  const { place, adjust } = usePlace();
  const search = useRef<HTMLInputElement>(null);
  useKeys({ '/': () => search.current?.select(), t: () => adjust({ view: place.view ? undefined : 'tree' }) });
  return (
    <div className="toolbar">
      <label className="search">
        <Search />
        <input
          ref={search}
          type="search"
          aria-label="Search agents"
          placeholder="Name, item, branch…"
          value={place.q ?? ''}
          onChange={(event) => adjust({ q: event.target.value })}
          onKeyDown={({ key, currentTarget }) => {
            if (key === 'Escape') currentTarget.blur();
            if (key === 'ArrowDown') document.querySelector<HTMLElement>('.agent-link')?.focus();
          }}
        />
        <kbd aria-hidden>/</kbd>
      </label>
      <div className="filters">
        {FILTERS.map(([flag, name, tone, icon]) => (
          <button
            key={flag}
            type="button"
            data-tone={tone}
            aria-pressed={place.has === flag}
            onClick={() => adjust({ has: place.has === flag ? undefined : flag })}
          >
            {icon}
            {name} <b>{agents.filter(FLAGS[flag]).length.toLocaleString()}</b>
          </button>
        ))}
      </div>
      <span className="muted matched" role="status">
        {matched !== undefined && `${matched.toLocaleString()} of ${agents.length.toLocaleString()}`}
      </span>
      <Choice label="View" options={VIEWS} value={place.view} onChoose={(view) => adjust({ view })} />
    </div>
  );
}
