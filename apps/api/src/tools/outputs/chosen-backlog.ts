import { readGoals } from '@muster/db';
import { counted, listed, type Warning } from '@muster/domain';
import { isStuck, WAIT_NOTES, type Wait } from '@muster/payload';
import { explainWaits, stillWaits, type WaitingGoal } from '../../reading/backlog.ts';
import type { Reading } from '../../reading/read-current.ts';
import type { ToolCall } from '../tool.ts';
import type { Choice, Chosen, RunSubject } from './choose-subjects.ts';

export const namesRuns = ({ batch, runIds = [] }: Choice): boolean => batch !== undefined || runIds.length > 0;

/** An agent may be stuck on other work than a run of its that has ended. */
function needsTheLead({ member, run, prompted }: RunSubject): boolean {
  const asks = run?.outline.outcome === 'needs_human' || member.verdict.reason === 'question';
  const isSettled = run?.state === 'ended' && !prompted && (!asks || !!(run.continuedAs ?? run.outline.reassignedAs));
  return isStuck(member) && !isSettled;
}

/** The goals in a backlog that a choice covers, and whether one of them may yet begin without the Lead's help. */
export async function backlogOf(
  reading: Reading,
  { workspace, leadId }: ToolCall,
  choice: Choice,
  chosen: Chosen,
): Promise<{ waits: WaitingGoal[]; moves: boolean }> {
  const named = new Set(choice.instanceIds?.length ? chosen.subjects.map(({ member }) => member.instanceId) : []);
  const goals = namesRuns(choice)
    ? chosen.goals.filter((goal) => stillWaits(goal, reading))
    : (await readGoals(reading.db, workspace.id, leadId, 'all')).filter(
        (goal) => named.size === 0 || named.has(goal.for ?? ''),
      );
  const waits = await explainWaits(reading, goals);
  // Nobody asked about the goals that a whole team's wait finds, so only one that is next in line holds it.
  const mayBegin = ({ reason }: Wait): boolean =>
    chosen.selection === '' ? reason === 'pilots_busy' : reason !== 'item_failed';
  return { waits, moves: waits.some(mayBegin) && !chosen.subjects.some(needsTheLead) };
}

const keysOf = (waits: WaitingGoal[]): string => listed(waits.map(({ goal }) => goal.key ?? goal.runId));

function warningsOf(waits: WaitingGoal[]): Warning[] {
  if (waits.length === 0) return [];
  const about = (code: Wait['reason'], some: WaitingGoal[]): Warning[] =>
    some.length > 0 ? [{ code, message: `${keysOf(some)}: ${WAIT_NOTES[code]}` }] : [];
  return [
    { code: 'goals_waiting', message: `${counted(waits.length, 'goal')} still in the backlog: ${keysOf(waits)}.` },
    ...about(
      'item_failed',
      waits.filter(({ reason }) => reason === 'item_failed'),
    ),
    ...about(
      'no_pilot',
      waits.filter(({ reason }) => reason === 'no_pilot'),
    ),
  ];
}

/** A goal in the backlog has no agent and so no output. The reply tells of it in its warnings. */
export function withWaitWarnings(reading: Reading, waits: WaitingGoal[], ...more: Warning[]): Reading {
  const { moment } = reading;
  return { ...reading, moment: { ...moment, warnings: [...moment.warnings, ...warningsOf(waits), ...more] } };
}
