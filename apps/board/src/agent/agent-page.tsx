import './agent.css';
import { ArrowLeft } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { AgentReply } from '#replies';
import { HandOver } from '../orders/hand-over.tsx';
import { FLEET, itemPlace, usePlace } from '../place/place.ts';
import { useKeptScroll } from '../place/scroll.ts';
import { useKeys } from '../place/use-keys.ts';
import { AgentRules } from '../rules/agent-rules.tsx';
import { useView } from '../server/views.ts';
import { ActivityPill, Circumstances } from '../show/activity.tsx';
import { runInWords, spaced, uncounted } from '../show/amounts.ts';
import { Card } from '../show/card.tsx';
import { Notice } from '../show/notice.tsx';
import { Reading } from '../show/reading.tsx';
import { Ago } from '../show/times.tsx';
import { forTheOwner } from '../show/warnings.ts';
import { WorkItem } from '../show/work-item.tsx';
import { Acts } from './acts.tsx';
import { EarlierQuestions } from './earlier-questions.tsx';
import { Facts } from './facts.tsx';
import { Files } from './files.tsx';
import { History } from './history.tsx';
import { OrderForm } from './order-form.tsx';
import { Orders, StopButton } from './orders.tsx';
import { OtherCheckouts } from './other-checkouts.tsx';
import { Timeline } from './timeline.tsx';

function Answer({ answer }: Pick<AgentReply, 'answer'>): ReactNode {
  return (
    <Card
      title="Latest answer"
      aside={
        answer && (
          <span className="small muted">
            <Ago time={answer.at} />
          </span>
        )
      }
    >
      {answer?.runId && (
        <p className="small muted prose">
          {answer.outdated && (
            <span className="tag" data-tone="amber">
              Not of the latest run
            </span>
          )}{' '}
          From <bdi>{runInWords(answer.runId, answer.objective)}</bdi>
        </p>
      )}
      {answer?.text ? (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a long answer scrolls, and the keyboard must reach it
        <p className="prose answer" dir="auto" tabIndex={0}>
          {answer.text}
        </p>
      ) : (
        <p className="muted">{answer ? 'Its text was pruned.' : 'None reported.'}</p>
      )}
    </Card>
  );
}

/** A last run that did not complete is the first thing to know of an agent at rest. */
function LastRun({ agent }: Pick<AgentReply, 'agent'>): ReactNode {
  const { runId, objective, outcome, endedAt, stopReason, summary } = agent.runs?.[0] ?? {};
  if (!runId || !outcome || outcome === 'completed' || outcome === 'needs_human') return null;
  return (
    <Notice tone={outcome === 'failed' ? 'red' : 'gray'}>
      The last run {outcome === 'failed' ? 'failed' : `was ${spaced(outcome)}`} {endedAt && <Ago time={endedAt} />}:{' '}
      <bdi>{runInWords(runId, objective)}</bdi>. <bdi>{uncounted(stopReason ?? summary)}</bdi>
    </Notice>
  );
}

interface Props {
  page: AgentReply;
  past: boolean;
  onDrawMore(events: number): void;
}

function Agent({ page, past, onDrawMore }: Props): ReactNode {
  const { agent } = page;
  const { linkTo } = usePlace();
  const takesOrders = !past && !agent.closed;
  const openRun = agent.runs?.find((run) => !run.outcome);
  useKeptScroll();
  return (
    <>
      <div className="page-head">
        <div>
          <div className="title">
            <h1>
              <bdi>{agent.name}</bdi>
            </h1>
            <ActivityPill agent={agent} />
            <span className="muted">
              <Circumstances agent={agent} />
            </span>
          </div>
          <p className="subtitle">
            {agent.workItem ? (
              <>
                <WorkItem item={agent.workItem} githubRepo={agent.repo?.githubRepo} />{' '}
                <Link
                  className="small"
                  href={linkTo(itemPlace({ repo: agent.repo?.githubRepo ?? agent.repo?.name, ...agent.workItem }))}
                >
                  Its story
                </Link>
              </>
            ) : (
              <span className="muted">No work item</span>
            )}
            {agent.step && <code className="step">{uncounted(agent.step)}</code>}
          </p>
        </div>
        {takesOrders && openRun && !agent.stopRequestedAt && (
          <StopButton key={openRun.runId} page={page} run={openRun} />
        )}
      </div>
      <LastRun agent={agent} />
      {agent.warnings?.map(({ code, message }) => (
        <Notice key={code} tone="amber">
          <bdi>{forTheOwner(message)}</bdi>
        </Notice>
      ))}
      <Timeline timeline={page.timeline} agent={agent} onDrawMore={onDrawMore} />
      <div className="halves">
        <div className="stack">
          <Answer answer={page.answer} />
          <Files repo={agent.repo} files={page.files} />
          <OtherCheckouts agent={agent} />
          <History instanceId={agent.instanceId} upTo={past ? page.position : undefined} />
        </div>
        <div className="stack side">
          <OrderForm page={page} enabled={takesOrders} />
          <EarlierQuestions page={page} enabled={takesOrders} />
          <Orders page={page} enabled={takesOrders} />
          <Acts page={page} enabled={!past} />
          {takesOrders && page.movable && (
            <HandOver key={page.movable.runId} instanceId={agent.instanceId} name={agent.name} movable={page.movable} />
          )}
          <Facts page={page} />
          {!past && <AgentRules instanceId={agent.instanceId} />}
        </div>
      </div>
    </>
  );
}

export function AgentPage({ instanceId }: { instanceId: string }): ReactNode {
  const { place, linkTo, go } = usePlace();
  const [events, setEvents] = useState<number>();
  const view = useView('agent', { instanceId, events }, place.at);
  useKeys({ Escape: () => go(FLEET) });
  return (
    <div className="agent-page">
      <Link className="back" href={linkTo(FLEET)}>
        <ArrowLeft />
        All agents
      </Link>
      <Reading view={view}>
        {(page) => <Agent page={page} past={place.at !== undefined} onDrawMore={setEvents} />}
      </Reading>
    </div>
  );
}
