import { ArrowLeft, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { ItemQuery, ItemReply, ItemRow, WaitingGoal } from '#replies';
import { Failed } from '../orders/failed.tsx';
import { HandOver } from '../orders/hand-over.tsx';
import { usePlace, WORK } from '../place/place.ts';
import { useKeptScroll } from '../place/scroll.ts';
import { useKeys } from '../place/use-keys.ts';
import { useOrder } from '../server/orders.ts';
import { useView } from '../server/views.ts';
import { AgentLinks } from '../show/agent-link.tsx';
import { tokensInWords, uncounted } from '../show/amounts.ts';
import { Card, FactsCard } from '../show/card.tsx';
import { costCaveat, costInFigures } from '../show/cost.tsx';
import { LongText } from '../show/long-text.tsx';
import { Reading } from '../show/reading.tsx';
import { Ago } from '../show/times.tsx';
import { useAgents } from '../show/use-agents.ts';
import { WorkItem } from '../show/work-item.tsx';
import { LastTest, Observed, PullRequest, Reported } from './evidence.tsx';
import { GoalForm } from './goal-form.tsx';
import { Story } from './story.tsx';
import { Waits } from './waits.tsx';
import { Whereabouts } from './whereabouts.tsx';
import { isUnbegun, waitInWords } from './words.ts';

/** An item that is nothing but this goal goes with it, so the owner is then taken back to the list. */
function Goal({ goal, isAll }: { goal: WaitingGoal; isAll: boolean }): ReactNode {
  const { go } = usePlace();
  const order = useOrder();
  const { runId, objective, queuedAt } = goal;
  const withdraw = (): void =>
    void order.mutateAsync({ action: 'unqueue', runId }).then(
      () => isAll && go(WORK),
      // The failure is shown below.
      () => {},
    );
  return (
    <li>
      <div className="order-head">
        <span className="small muted">
          queued <Ago time={queuedAt} />
        </span>
        <button type="button" className="more small" disabled={order.isPending} onClick={withdraw}>
          Withdraw
        </button>
      </div>
      {objective && <LongText text={objective} />}
      <p className="prose small muted">{waitInWords(goal).text}.</p>
      <Failed order={order} about={runId} />
    </li>
  );
}

function Details({ row }: { row: ItemRow }): ReactNode {
  return (
    <FactsCard
      title="Details"
      facts={[
        ['Repository', row.repo],
        ['Agents', row.agents.length > 0 && <AgentLinks key="" agents={row.agents} />],
        ['Cost', `${costInFigures(row) ?? 'Unknown'} ${costCaveat(row)}`],
        ['Tokens', tokensInWords(row)],
        ['Last changed', <Ago key="" time={row.updatedAt} />],
      ]}
    />
  );
}

function Item({ page, takesOrders }: { page: ItemReply; takesOrders: boolean }): ReactNode {
  const { row, story, holder } = page;
  const { key, repo, goals, observedAt } = row;
  const agents = useAgents();
  const [adding, setAdding] = useState(false);
  useKeptScroll();
  const title = story.title ?? row.title;
  const mayAdd = takesOrders && goals.length === 0 && row.state !== 'running';
  return (
    <>
      <div className="page-head">
        <h1>
          {row.unnamed ? (
            <bdi>{uncounted(title)}</bdi>
          ) : (
            <WorkItem item={{ key, title, url: story.url }} githubRepo={page.githubRepo} />
          )}
        </h1>
        {mayAdd && !adding && (
          <button type="button" onClick={() => setAdding(true)}>
            <Plus />
            Add a goal for it
          </button>
        )}
      </div>
      {takesOrders && adding && <GoalForm repos={repo ? [repo] : []} item={key} onClose={() => setAdding(false)} />}
      <div className="verdicts">
        <Card title="Reported">
          <p>
            <Reported row={row} />
          </p>
          <Waits row={{ ...row, detail: undefined }} agents={agents} />
          {story.detail && row.state !== 'queued' && <p className="prose muted">{uncounted(story.detail)}</p>}
        </Card>
        <Card
          title="Observed"
          aside={
            observedAt && (
              <span className="small muted">
                <Ago time={observedAt} />
              </span>
            )
          }
        >
          <Observed row={row} />
          {row.delivery === 'unknown' && (
            <p className="small muted">No checkout was seen, or the evidence allows two readings.</p>
          )}
        </Card>
        <Card title="Pull request and last test">
          {row.pr ? <PullRequest pr={row.pr} /> : <p className="muted">No pull request was seen.</p>}
          {row.lastCheck ? <LastTest lastCheck={row.lastCheck} /> : <p className="muted">No test or build was seen.</p>}
        </Card>
      </div>
      <div className="halves">
        <div className="stack">
          <Story page={page} />
          {story.lastAnswer && (
            <Card title="Last answer" aside={<bdi className="small muted">{story.lastAnswer.agent}</bdi>}>
              <p className="prose" dir="auto">
                {uncounted(story.lastAnswer.text)}
              </p>
            </Card>
          )}
          <Whereabouts story={story} />
        </div>
        <div className="stack side">
          {goals.length > 0 && (
            <Card title="Goals that wait">
              <ul className="entries">
                {goals.map((goal) => (
                  <Goal key={goal.runId} goal={goal} isAll={goals.length === 1 && isUnbegun(row) && !story.runs} />
                ))}
              </ul>
            </Card>
          )}
          {holder && <HandOver key={holder.movable.runId} {...holder} />}
          <Details row={row} />
        </div>
      </div>
    </>
  );
}

export function ItemPage({ item }: { item: ItemQuery }): ReactNode {
  const { place, linkTo, go } = usePlace();
  useKeys({ Escape: () => go(WORK) });
  return (
    <div className="stack">
      <Link className="back" href={linkTo(WORK)}>
        <ArrowLeft />
        All work
      </Link>
      <Reading view={useView('item', item, place.at)}>
        {(page) => <Item page={page} takesOrders={place.at === undefined} />}
      </Reading>
    </div>
  );
}
