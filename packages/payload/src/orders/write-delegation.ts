import { type OpenRun, type Run, type WorkItem, weightiestActs } from '@muster/domain';
import { bytesOf, clip } from '../budget/bytes.ts';
import { viewAct } from '../render/render-acts.ts';
import { viewRun, viewUsage } from '../render/render-runs.ts';
import { viewWorkItem } from '../render/render-work.ts';
import { type Json, toJson } from '../replies/json.ts';
import { type DelegationReply, delegationReply } from '../replies/orders.ts';
import { LADDER, SHAPES, type Shape } from '../replies/rungs.ts';
import { listed, omitted, wholeSeconds } from '../replies/values.ts';
import { caveatsOf, type Judged, type Moment } from '../team/team.ts';

export interface Delegation {
  member: Judged;
  closed?: true;
  run: Run;
  /** Set while this run is the open one. */
  open?: OpenRun;
  item?: WorkItem;
  /** What the run asked its Lead. */
  question?: string;
}

const NOTE =
  'orchestration_read_agent gives its answer, and subordinate_history all of the run; pass each instanceId and runId.';

function itemOf({ run, item }: Delegation, shape: Shape): DelegationReply['workItem'] {
  const asked = run.goal?.workItem;
  if (item?.runId === run.outline.runId) return viewWorkItem(item, shape);
  // Once another run has the item, its outcome is that run's.
  const named = item ?? asked;
  return named ? { key: named.key, title: clip(named.title, shape.prose), laterRunId: item?.runId } : null;
}

function reply(moment: Moment, delegation: Delegation, shape: Shape): Json<DelegationReply> {
  const { member, closed, run, open } = delegation;
  const { runId, ...outline } = viewRun(run.outline, shape.prose);
  const { messages, usage } = open?.tally ?? run.tally;
  const acts = weightiestActs(run.acts ?? [], shape.acts, 0).map((act) => viewAct(act, shape, 0));
  const files = run.changedPaths?.slice(0, shape.files) ?? [];
  const filesSeen = (run.changedPaths?.length ?? 0) + Number(run.moreChangedPaths ?? false);
  return toJson(delegationReply, {
    runId,
    instanceId: member.instanceId,
    state: run.state,
    activity: member.verdict.activity,
    reason: member.verdict.reason,
    closed,
    question: clip(delegation.question ?? open?.pause?.question, shape.prose),
    ...outline,
    continuedAs: run.continuedAs,
    reassignedAs: run.outline.reassignedAs,
    iteration: open?.iteration,
    stopRequestedAt: wholeSeconds(open?.stopRequestedAt),
    workItem: itemOf(delegation, shape),
    actsCount: run.actsCount ?? 0,
    acts: listed(acts),
    actsOmitted: omitted(acts, run.actsCount ?? 0),
    treeChanges: {
      filesCount: run.moreChangedPaths ? undefined : filesSeen,
      filesAtLeast: run.moreChangedPaths ? filesSeen : undefined,
      files: listed(files),
      filesOmitted: omitted(files, filesSeen),
      note: 'Only files seen dirty in a snapshot of this run.',
    },
    messageCount: messages.count,
    usage: viewUsage(usage),
    note: NOTE,
    asOf: wholeSeconds(moment.asOf),
    position: moment.position,
    ...caveatsOf(moment),
  });
}

/** For a run whose identifiers alone overflow the budget. */
function bare(moment: Moment, { member, run }: Delegation): Json<DelegationReply> {
  return toJson(delegationReply, {
    runId: run.outline.runId,
    instanceId: member.instanceId,
    state: run.state,
    activity: member.verdict.activity,
    outcome: run.outline.outcome,
    note: 'Its item, acts and tree changes do not fit: raise maxBytes.',
    asOf: wholeSeconds(moment.asOf),
    ...caveatsOf(moment),
  });
}

/** The reply of `check_delegation`, at the richest rung that fits. */
export function writeDelegation(moment: Moment, delegation: Delegation, budget: number): Json<DelegationReply> {
  for (const rung of LADDER.toReversed()) {
    const content = reply(moment, delegation, SHAPES[rung]);
    if (bytesOf(content) <= budget) return content;
  }
  return bare(moment, delegation);
}
