import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Stage, WorkPageReply } from '#replies';
import { FLEET, usePlace } from '../place/place.ts';
import { useKeptScroll } from '../place/scroll.ts';
import { useKeys } from '../place/use-keys.ts';
import { useView } from '../server/views.ts';
import { counted } from '../show/amounts.ts';
import { Reading } from '../show/reading.tsx';
import { SearchField } from '../show/search-field.tsx';
import { Tiles } from '../show/tiles.tsx';
import { useRested } from '../show/use-rested.ts';
import { GoalForm } from './goal-form.tsx';
import { type Group, ItemList } from './item-list.tsx';
import { STAGES } from './words.ts';

const ROWS_OF_ONE_STAGE = 200;
const UNLANDED: Stage[] = ['unpushed', 'pushed', 'pr_open'];

function headline({ stages }: WorkPageReply): string {
  const unlanded = UNLANDED.reduce((sum, stage) => sum + (stages[stage]?.total ?? 0), 0);
  return unlanded > 0 ? `${counted(unlanded, 'item')} left unlanded` : 'Work';
}

function Nothing({ total }: { total: number }): ReactNode {
  const { go } = usePlace();
  if (total > 0)
    return (
      <div className="card nothing">
        <p>None of the {total.toLocaleString()} matches.</p>
        <button type="button" onClick={() => go({ find: undefined, stage: undefined })}>
          Show every item
        </button>
      </div>
    );
  return (
    <div className="card nothing">
      <h2>No work items yet</h2>
      <p className="muted">
        An item appears here when an agent takes up an issue, such as #218, or when a goal is added to the backlog.
      </p>
    </div>
  );
}

function Work({ page }: { page: WorkPageReply }): ReactNode {
  const { place, go } = usePlace();
  const [adding, setAdding] = useState(false);
  const takesOrders = place.at === undefined;
  useKeptScroll();
  useKeys({ a: () => setAdding(true), Escape: () => (adding ? setAdding(false) : go(FLEET)) });

  const stages = Object.entries(STAGES).map(([value, look]) => ({
    ...look,
    value,
    total: 0,
    ids: [],
    ...page.stages[value as Stage],
  }));
  const groups = stages
    .filter(({ ids }) => ids.length > 0)
    .map(
      ({ name, value, total, ids }): Group => ({
        name,
        total,
        rows: ids.flatMap((id) => page.items[id] ?? []),
        rest: place.stage ? (
          `These are the first ${ids.length}. A search finds the others.`
        ) : (
          <button type="button" className="more" onClick={() => go({ stage: value })}>
            Show more
          </button>
        ),
      }),
    );
  return (
    <>
      <section className="overview" aria-label="Overview">
        <div className="page-head">
          <h1>{headline(page)}</h1>
          <p className="muted">
            {counted(page.total, 'item')}. What agents reported stands beside what Muster observed.
          </p>
        </div>
        <Tiles
          tiles={stages.map((stage) => ({ ...stage, amount: stage.total }))}
          chosen={place.stage}
          onChoose={(stage) => go({ stage })}
        />
      </section>
      <div className="toolbar">
        <SearchField part="find" label="Search items" placeholder="Item, title, repository…" />
        <span className="muted matched" role="status">
          {page.unsearched && `${counted(page.unsearched, 'older item')} can be found only by key`}
        </span>
        {takesOrders && !adding && (
          <button type="button" className="primary" onClick={() => setAdding(true)}>
            <Plus />
            Add a goal
          </button>
        )}
      </div>
      {takesOrders && adding && <GoalForm repos={page.repos} onClose={() => setAdding(false)} />}
      {groups.length > 0 ? <ItemList groups={groups} /> : <Nothing total={page.total} />}
    </>
  );
}

export function WorkPage(): ReactNode {
  const { place } = usePlace();
  const q = useRested(place.find?.trim() ?? '') || undefined;
  const view = useView('work', { q, stage: place.stage, rows: place.stage ? ROWS_OF_ONE_STAGE : undefined }, place.at);
  return <Reading view={view}>{(page) => <Work page={page} />}</Reading>;
}
