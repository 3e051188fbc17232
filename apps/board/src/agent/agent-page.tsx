import './agent.css';
import { ArrowLeft, Info } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { Link } from 'wouter';
import type { AgentReply } from '#replies';
import { FLEET, usePlace } from '../frame/place.ts';
import { Reading } from '../frame/reading.tsx';
import { useKeys } from '../frame/use-keys.ts';
import { useAgent } from '../server/queries.ts';
import { ActivityPill, Circumstances } from '../show/activity.tsx';
import { uncounted } from '../show/amounts.ts';
import { Card } from '../show/card.tsx';
import { Notice } from '../show/notice.tsx';
import { Ago } from '../show/times.tsx';
import { WorkItem } from '../show/work-item.tsx';
import { Acts } from './acts.tsx';
import { Facts } from './facts.tsx';
import { Files } from './files.tsx';
import { History } from './history.tsx';
import { Orders, StopButton } from './orders.tsx';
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

function Agent({ page, past }: { page: AgentReply; past: boolean }): ReactNode {
  const { agent, closed } = page;
  const takesOrders = !past && !closed && Boolean(agent.supervisorId);
  return (
    <>
      <div className="page-head">
        <div>
          <div className="title">
            <h1>
              <bdi>{agent.name}</bdi>
            </h1>
            {closed ? (
              <span className="pill" data-tone="gray">
                Closed
              </span>
            ) : (
              <ActivityPill activity={agent.activity} />
            )}
            <span className="muted">
              <Circumstances agent={agent} />
            </span>
          </div>
          <p className="subtitle">
            {agent.workItem ? (
              <WorkItem item={agent.workItem} githubRepo={agent.repo?.githubRepo} />
            ) : (
              <span className="muted">No work item</span>
            )}
            {agent.step && <code className="step">{uncounted(agent.step)}</code>}
          </p>
        </div>
        {takesOrders && <StopButton agent={agent} />}
      </div>
      {agent.warnings?.map(({ code, message }) => (
        <Notice key={code} tone="amber">
          <bdi>{message}</bdi>
        </Notice>
      ))}
      <Timeline timeline={page.timeline} agent={agent} />
      <div className="halves">
        <div className="stack">
          <Answer answer={page.answer} />
          <Files repo={agent.repo} files={page.files} />
          <History instanceId={agent.instanceId} upTo={past ? page.position : undefined} />
        </div>
        <div className="stack side">
          {!agent.supervisorId && (
            <Notice tone="gray" icon={<Info />}>
              This agent has no Lead, and only a Lead can give it orders or acknowledge its acts.
            </Notice>
          )}
          <Orders agent={agent} enabled={takesOrders} />
          <Acts page={page} enabled={takesOrders} />
          <Facts page={page} />
        </div>
      </div>
    </>
  );
}

export function AgentPage({ instanceId }: { instanceId: string }): ReactNode {
  const { place, linkTo, go } = usePlace();
  const query = useAgent(instanceId, place.at);
  useKeys({ Escape: () => go(FLEET) });
  useEffect(() => void scrollTo(0, 0), []);
  return (
    <div className="agent-page">
      <Link className="back" href={linkTo(FLEET)}>
        <ArrowLeft />
        All agents
      </Link>
      <Reading query={query}>{(page) => <Agent page={page} past={place.at !== undefined} />}</Reading>
    </div>
  );
}
