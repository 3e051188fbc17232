import './work.css';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { ItemRow } from '#replies';
import { itemPlace, usePlace } from '../place/place.ts';
import { useKeys } from '../place/use-keys.ts';
import { AgentLinks } from '../show/agent-link.tsx';
import { uncounted } from '../show/amounts.ts';
import { Spent } from '../show/cost.tsx';
import { Ago } from '../show/times.tsx';
import { type AgentsById, useAgents } from '../show/use-agents.ts';
import { useStill } from '../show/use-still.ts';
import { LastTest, Observed, PullRequest, Reported } from './evidence.tsx';
import { Waits } from './waits.tsx';

const AGENTS_NAMED = 2;

function Item({ row, agents }: { row: ItemRow; agents: AgentsById }): ReactNode {
  const { linkTo } = usePlace();
  const { key, repo, title, branch, unnamed, updatedAt } = row;
  return (
    <li className="row item-columns">
      <div className="what">
        <Link className="item-link" href={linkTo(itemPlace(row))}>
          {!unnamed && <bdi className="work-key">{key}</bdi>} <bdi>{uncounted(title)}</bdi>
        </Link>
        <p className="line small muted">
          {[repo, branch].flatMap((part) => (part ? `${part} · ` : []))}
          <Ago time={updatedAt} />
        </p>
        <Waits row={row} agents={agents} />
      </div>
      <div className="reported">
        <Reported row={row} />
      </div>
      <Observed row={row} />
      <div className="checks">
        <PullRequest pr={row.pr} />
        <LastTest lastCheck={row.lastCheck} />
      </div>
      <p className="crew">
        <AgentLinks agents={row.agents.slice(0, AGENTS_NAMED)} />
        {row.agents.length > AGENTS_NAMED && ` +${row.agents.length - AGENTS_NAMED}`}
      </p>
      <div className="cost">
        <Spent cost={row} />
      </div>
    </li>
  );
}

function step(by: number): void {
  const links = [...document.querySelectorAll<HTMLElement>('.item-link')];
  const focused = links.indexOf(document.activeElement as HTMLElement);
  const firstInView = links.find((link) => link.getBoundingClientRect().top > 0);
  (focused < 0 ? firstInView : links[focused + by])?.focus();
}

export interface Group {
  name: string;
  total: number;
  rows: ItemRow[];
  /** How to see the rest, where there is more. */
  rest?: ReactNode;
}

export function ItemList({ groups: live }: { groups: Group[] }): ReactNode {
  const agents = useAgents();
  const { held, hold, release } = useStill(live);
  const newest = new Map(live.flatMap(({ rows }) => rows).map((row) => [row.id, row]));
  const groups = held ?? live;
  useKeys({ j: () => step(1), k: () => step(-1) });
  return (
    <div className="card items" onPointerMove={hold} onPointerLeave={release}>
      <div className="item-columns column-names" aria-hidden>
        <span>Item</span>
        <span>Reported</span>
        <span>Observed</span>
        <span>Pull request and last test</span>
        <span>Agents</span>
        <span className="cost">Cost</span>
      </div>
      {groups.map(({ name, total, rows, rest }) => (
        <section key={name} aria-label={name}>
          <h2 className="group">
            {name} · {total.toLocaleString()}
          </h2>
          <ul>
            {rows.map((row) => (
              <Item key={row.id} row={newest.get(row.id) ?? row} agents={agents} />
            ))}
          </ul>
          {total > rows.length && <p className="rest small muted">{rest ?? `The latest ${rows.length} are shown.`}</p>}
        </section>
      ))}
    </div>
  );
}
