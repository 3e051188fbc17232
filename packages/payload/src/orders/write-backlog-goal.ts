import type { QueuedGoal } from '@muster/domain';
import { bytesOf, clip } from '../budget/bytes.ts';
import { WAIT_NOTES, type Wait } from '../replies/backlog.ts';
import { type Json, toJson } from '../replies/json.ts';
import { type DelegationReply, delegationReply } from '../replies/orders.ts';
import { SHAPES } from '../replies/rungs.ts';
import { wholeSeconds } from '../replies/values.ts';
import { caveatsOf, type Moment } from '../team/team.ts';

type Goal = Pick<QueuedGoal, 'runId' | 'for' | 'repo' | 'objective'> & { key?: string; title?: string };

/** The reply of `check_delegation` for a goal that no agent has had. Without `wait`, it was withdrawn. */
export function writeBacklogGoal(
  moment: Moment,
  goal: Goal,
  wait: Wait | undefined,
  budget: number,
): Json<DelegationReply> {
  const needs = wait?.waitingFor?.toSorted((one, other) => Number(other.failed ?? 0) - Number(one.failed ?? 0));
  const reply = (shown: number): Json<DelegationReply> =>
    toJson(delegationReply, {
      runId: goal.runId,
      instanceId: goal.for,
      repo: goal.repo,
      state: wait ? 'queued' : 'ended',
      outcome: wait ? undefined : 'cancelled',
      reason: wait?.reason,
      waitingFor: needs?.slice(0, shown),
      waitingForOmitted: (needs?.length ?? 0) - shown || undefined,
      noPilot: wait?.noPilot,
      objective: goal.objective,
      workItem: goal.key === undefined ? null : { key: goal.key, title: clip(goal.title, SHAPES.brief.prose) },
      note: wait ? WAIT_NOTES[wait.reason] : 'It was withdrawn from the backlog before any agent had it.',
      asOf: wholeSeconds(moment.asOf),
      position: moment.position,
      ...caveatsOf(moment),
    });
  let shown = needs?.length ?? 0;
  while (shown > 0 && bytesOf(reply(shown)) > budget) shown--;
  return reply(shown);
}
