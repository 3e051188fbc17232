import './fleet.css';
import type { StatusEntry } from '@muster/payload';
import { type ReactNode, useState } from 'react';
import { usePlace } from '../frame/place.ts';
import { Reading } from '../frame/reading.tsx';
import { useFleet } from '../server/queries.ts';
import { AgentList } from './agent-list.tsx';
import { asList, asTree, isReporter, matching } from './arrange.ts';
import { EmptyFleet } from './empty-fleet.tsx';
import { Overview } from './overview.tsx';
import { Toolbar } from './toolbar.tsx';

function Fleet({ agents }: { agents: StatusEntry[] }): ReactNode {
  const { place, adjust } = usePlace();
  const [folded, setFolded] = useState<ReadonlySet<string>>(new Set());
  const reporters = agents.filter(isReporter);
  if (reporters.length === 0) return <EmptyFleet leads={agents} past={place.at !== undefined} />;

  const matches = matching(reporters, place);
  const filtered = Boolean(place.q || place.activity || place.has);
  const tree = place.view === 'tree';
  const toggle = (id: string): void =>
    setFolded(new Set(folded.has(id) ? [...folded].filter((each) => each !== id) : [...folded, id]));
  return (
    <>
      <Overview agents={reporters} leads={agents.filter((agent) => !isReporter(agent))} />
      <Toolbar agents={reporters} matched={filtered ? matches.length : undefined} />
      {matches.length > 0 ? (
        <AgentList rows={tree ? asTree(agents, matches, folded) : asList(matches)} folded={folded} onToggle={toggle} />
      ) : (
        <div className="card nothing">
          <p>None of the {reporters.length.toLocaleString()} matches.</p>
          <button type="button" onClick={() => adjust({ q: undefined, activity: undefined, has: undefined })}>
            Show everyone
          </button>
        </div>
      )}
    </>
  );
}

export function FleetPage(): ReactNode {
  const { place } = usePlace();
  return <Reading query={useFleet(place.at)}>{({ agents }) => <Fleet agents={agents} />}</Reading>;
}
