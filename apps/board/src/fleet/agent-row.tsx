import { ChevronDown, ChevronRight, MessageCircleQuestion, ShieldAlert, TriangleAlert, Zap } from 'lucide-react';
import { type CSSProperties, memo, type ReactNode } from 'react';
import { Link } from 'wouter';
import type { FleetAgent } from '#replies';
import { usePlace } from '../place/place.ts';
import { ActivityPill, Circumstances } from '../show/activity.tsx';
import { counted, spaced, uncounted } from '../show/amounts.ts';
import { Spent } from '../show/cost.tsx';
import { TreeSummary } from '../show/tree.tsx';
import { forTheOwner } from '../show/warnings.ts';
import { WorkItem } from '../show/work-item.tsx';
import { isReporter, type Row } from './arrange.ts';

function Work({
  agent: { workItem, lastWorkItem, question, step, latest, lastRun, repo },
}: {
  agent: FleetAgent;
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
          <bdi>{uncounted(question)}</bdi>
        </p>
      ) : (
        <p className="line small muted">{step ? <code>{uncounted(step)}</code> : <bdi>{objective}</bdi>}</p>
      )}
    </div>
  );
}

function Acts({ agent: { violations, violationKinds, irreversibleActs, lastAct } }: { agent: FleetAgent }): ReactNode {
  const latest = lastAct && `${lastAct.kind}${lastAct.ok ? '' : ', unconfirmed'}`;
  return (
    <div className="acts">
      {Boolean(violations) && (
        <span className="tag" data-tone="red">
          <ShieldAlert />
          {counted(violations ?? 0, 'violation')}
          {violationKinds && `: ${violationKinds.join(', ')}`}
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

/** A patch keeps the object of an agent that did not change, so its report is not drawn again. */
const Report = memo(function Report({ agent }: { agent: FleetAgent }): ReactNode {
  const others = agent.otherCheckouts ? agent.otherCheckouts.length + (agent.otherCheckoutsOmitted ?? 0) : 0;
  return (
    <>
      <div className="activity">
        <ActivityPill agent={agent} />
        <p className="small muted">
          <Circumstances agent={agent} />
        </p>
      </div>
      <Work agent={agent} />
      <div className="files small">
        <TreeSummary repo={agent.repo} />
        {others > 0 && <p className="muted">+ {counted(others, 'checkout')}</p>}
      </div>
      <Acts agent={agent} />
      <div className="cost">
        <Spent cost={agent.usage} />
      </div>
      {agent.warnings?.map(({ code, message }) => (
        <p key={code} className="remark warning" data-tone="amber">
          <TriangleAlert role="img" aria-label="Warning:" />
          <bdi>{forTheOwner(message)}</bdi>
        </p>
      ))}
    </>
  );
});

interface Props {
  row: Row;
  /** Absent where nothing may be folded. */
  onToggle?(seq: number): void;
  onOpen(): void;
}

export function AgentRow({ row, onToggle, onOpen }: Props): ReactNode {
  const { agent, depth, below, folded } = row;
  const { linkTo } = usePlace();
  const reports = isReporter(agent);
  const whereabouts = [below && `${below.toLocaleString()} below`, agent.repo?.name, agent.repo?.branch];
  return (
    <div className="columns row">
      <div className="who" data-tree={below !== undefined} style={{ '--depth': depth } as CSSProperties}>
        {Boolean(below) && onToggle && (
          <button
            type="button"
            className="icon fold"
            aria-label={`Agents below ${agent.name}`}
            aria-expanded={!folded}
            onClick={() => onToggle(agent.seq)}
          >
            {folded ? <ChevronRight /> : <ChevronDown />}
          </button>
        )}
        <Link
          className="agent-link"
          onClick={onOpen}
          href={linkTo(reports ? { agent: agent.instanceId } : { lead: agent.instanceId })}
        >
          <bdi>{agent.name}</bdi>
        </Link>
        <p className="line small muted">{whereabouts.filter(Boolean).join(' · ')}</p>
      </div>
      {reports ? <Report agent={agent} /> : <p className="activity small muted">Lead, never reported</p>}
    </div>
  );
}
