import type { StatusEntry } from '@muster/payload';
import { ChevronDown, ChevronRight, MessageCircleQuestion, ShieldAlert, TriangleAlert, Zap } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { Link } from 'wouter';
import { usePlace } from '../frame/place.ts';
import { ActivityPill, Circumstances } from '../show/activity.tsx';
import { counted, dollars, spaced, uncounted } from '../show/amounts.ts';
import { TreeSummary } from '../show/tree.tsx';
import { WorkItem } from '../show/work-item.tsx';
import { isReporter, type Row } from './arrange.ts';

function Work({
  agent: { workItem, lastWorkItem, question, step, latest, lastRun, repo },
}: {
  agent: StatusEntry;
}): ReactNode {
  const objective = latest && `${lastRun ? `Last run ${spaced(lastRun.outcome)}: ` : ''}${uncounted(latest)}`;
  return (
    <div className="work">
      {workItem ? (
        <p className="line">
          <WorkItem item={workItem} githubRepo={repo?.githubRepo} />
        </p>
      ) : (
        <p className="line muted">
          {lastWorkItem ? (
            <>
              Last, {spaced(lastWorkItem.outcome ?? '')}: <WorkItem item={lastWorkItem} />
            </>
          ) : (
            'No work item'
          )}
        </p>
      )}
      {question ? (
        <p className="remark question" data-tone="amber">
          <MessageCircleQuestion />
          <bdi>{question}</bdi>
        </p>
      ) : (
        <p className="line small muted">{step ? <code>{uncounted(step)}</code> : <bdi>{objective}</bdi>}</p>
      )}
    </div>
  );
}

function Acts({ agent: { violations, irreversibleActs, lastAct } }: { agent: StatusEntry }): ReactNode {
  const latest = lastAct && `${lastAct.kind}${lastAct.ok ? '' : ', unconfirmed'}`;
  return (
    <div className="acts">
      {Boolean(violations) && (
        <span className="tag" data-tone="red">
          <ShieldAlert />
          {counted(violations ?? 0, 'violation')}
        </span>
      )}
      {Boolean(irreversibleActs) && (
        <span className="tag" data-tone="violet" title={counted(irreversibleActs ?? 0, 'irreversible act')}>
          <Zap role="img" aria-label="Irreversible:" />
          {latest}
          {irreversibleActs !== 1 && ` +${(irreversibleActs ?? 0) - 1}`}
        </span>
      )}
    </div>
  );
}

function Report({ agent }: { agent: StatusEntry }): ReactNode {
  const cost = agent.usage?.costUsd;
  return (
    <>
      <div className="activity">
        <ActivityPill activity={agent.activity} />
        <p className="small muted">
          <Circumstances agent={agent} />
        </p>
      </div>
      <Work agent={agent} />
      <div className="files small">
        <TreeSummary repo={agent.repo} />
      </div>
      <Acts agent={agent} />
      <div className="cost">{cost !== undefined && dollars(cost)}</div>
      {agent.warnings?.map(({ code, message }) => (
        <p key={code} className="remark warning" data-tone="amber">
          <TriangleAlert role="img" aria-label="Warning:" />
          <bdi>{message}</bdi>
        </p>
      ))}
    </>
  );
}

interface Props {
  row: Row;
  folded: boolean;
  onToggle(instanceId: string): void;
  onOpen(instanceId: string): void;
}

/** Scrolling draws only the rows that come into view. */
export const AgentRow = memo(function AgentRow({ row, folded, onToggle, onOpen }: Props): ReactNode {
  const { agent, depth, below } = row;
  const { linkTo } = usePlace();
  const reports = isReporter(agent);
  const whereabouts = [below && `${below.toLocaleString()} below`, agent.repo?.name, agent.repo?.branch];
  return (
    <div className="columns row">
      <div className="who" data-tree={below !== undefined} style={{ marginInlineStart: depth * 16 }}>
        {Boolean(below) && (
          <button
            type="button"
            className="icon fold"
            aria-label={`Agents below ${agent.name}`}
            aria-expanded={!folded}
            onClick={() => onToggle(agent.instanceId)}
          >
            {folded ? <ChevronRight /> : <ChevronDown />}
          </button>
        )}
        <Link
          className="agent-link line"
          onClick={() => onOpen(agent.instanceId)}
          href={linkTo(reports ? { agent: agent.instanceId } : { lead: agent.instanceId })}
        >
          <bdi>{agent.name}</bdi>
        </Link>
        <p className="line small muted">{whereabouts.filter(Boolean).join(' · ')}</p>
      </div>
      {reports ? <Report agent={agent} /> : <p className="activity small muted">Lead, never reported</p>}
    </div>
  );
});
