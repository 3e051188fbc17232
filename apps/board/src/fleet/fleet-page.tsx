import './fleet.css';
import type { ReactNode } from 'react';
import type { FleetReply } from '#replies';
import { usePlace } from '../place/place.ts';
import { useView } from '../server/views.ts';
import { Notice } from '../show/notice.tsx';
import { Reading } from '../show/reading.tsx';
import { useRested } from '../show/use-rested.ts';
import { AgentList } from './agent-list.tsx';
import { asList, asTree, CLOSED, isReporter, matching } from './arrange.ts';
import { EmptyFleet } from './empty-fleet.tsx';
import { Overview } from './overview.tsx';
import { Toolbar } from './toolbar.tsx';

function Fleet({ fleet }: { fleet: FleetReply }): ReactNode {
  const { place, go, adjust } = usePlace();
  const q = useRested(place.q?.trim() ?? '');
  const searches = Boolean(q) || place.activity === CLOSED;
  const found = useView('found', searches ? { q } : undefined, place.at);
  const agents = Object.values(fleet.agents);
  const reporters = agents.filter(isReporter);
  const closed = fleet.closed?.count ?? 0;
  if (reporters.length + closed === 0) return <EmptyFleet leads={agents} past={place.at !== undefined} />;

  const matches = matching(reporters, found.data, place);
  const filtered = Boolean(searches || place.activity || place.has);
  const everyone = (reporters.filter((agent) => !agent.closed).length + closed).toLocaleString();
  const omitted = found.data?.closedOmitted ?? 0;
  // A filter shows every match, so the folds wait until it is lifted.
  const folded = new Set(filtered ? [] : place.folded?.split('.').map(Number));

  function toggle(seq: number): void {
    if (!folded.delete(seq)) folded.add(seq);
    adjust({ folded: [...folded].join('.') });
  }

  function list(): ReactNode {
    if (searches && !found.data) return !found.error && <p className="loading muted">Searching…</p>;
    if (matches.length > 0) {
      const rows = place.view === 'tree' ? asTree(agents, matches, folded) : asList(matches);
      return <AgentList rows={rows} onToggle={filtered ? undefined : toggle} />;
    }
    if (!filtered) return <p className="card nothing">Every agent is closed.</p>;
    return (
      <div className="card nothing">
        <p>None of the {everyone} matches.</p>
        <button type="button" onClick={() => go({ q: undefined, activity: undefined, has: undefined })}>
          Show everyone
        </button>
      </div>
    );
  }

  const counts = filtered && (found.data || !searches);
  return (
    <>
      <Overview agents={reporters} leads={agents.filter((agent) => !isReporter(agent))} closed={fleet.closed} />
      <Toolbar
        agents={reporters}
        closed={closed}
        matched={counts ? `${matches.length.toLocaleString()} of ${everyone}` : undefined}
      />
      {found.error && !found.data && <Notice tone="red">The search failed. {found.error.message}</Notice>}
      <div className="reading" aria-busy={found.standsIn}>
        {list()}
      </div>
      {omitted > 0 && (
        <p className="muted">
          Another {omitted.toLocaleString()} closed agents reported earlier than these. A narrower search finds them.
        </p>
      )}
    </>
  );
}

export function FleetPage(): ReactNode {
  const { place } = usePlace();
  return <Reading view={useView('fleet', {}, place.at)}>{(fleet) => <Fleet fleet={fleet} />}</Reading>;
}
