import type { Delivery, WorkStatus } from '@muster/domain';
import type { ItemRow, Stage, WaitingGoal } from '#replies';
import type { Tone } from '../show/activity.tsx';
import { spaced } from '../show/amounts.ts';

interface Look {
  name: string;
  tone: Tone;
}

/** From the backlog to landed, then the two that say nothing of how far the work has come. */
export const STAGES: Record<Stage, Look> = {
  queued: { name: 'Backlog', tone: 'gray' },
  running: { name: 'In hand', tone: 'green' },
  unpushed: { name: 'Not pushed', tone: 'amber' },
  pushed: { name: 'Pushed', tone: 'teal' },
  pr_open: { name: 'In review', tone: 'blue' },
  landed: { name: 'Landed', tone: 'violet' },
  none: { name: 'No change', tone: 'gray' },
  unknown: { name: 'Unknown', tone: 'gray' },
};

export const STATES: Record<WorkStatus, Look> = {
  queued: { name: 'Queued', tone: 'gray' },
  running: { name: 'Running', tone: 'green' },
  unfinished: { name: 'Unfinished', tone: 'gray' },
  done: { name: 'Done', tone: 'blue' },
  failed: { name: 'Failed', tone: 'red' },
  blocked: { name: 'Blocked', tone: 'red' },
  needs_human: { name: 'Needs a person', tone: 'amber' },
  cancelled: { name: 'Cancelled', tone: 'gray' },
};

/** The steps from a first edit to the trunk. */
export const STEPS: Delivery[] = ['uncommitted', 'committed', 'pushed', 'pr_open', 'landed'];

export const DELIVERIES: Record<Delivery, Look> = {
  uncommitted: { name: 'Uncommitted', tone: 'amber' },
  committed: { name: 'Committed', tone: 'amber' },
  pushed: STAGES.pushed,
  pr_open: { name: 'Pull request open', tone: 'blue' },
  landed: STAGES.landed,
  none: STAGES.none,
  unknown: STAGES.unknown,
};

/** A goal that nobody has begun has nothing to observe, which is not the same as unknown. */
export const isUnbegun = ({ state, delivery }: ItemRow): boolean => state === 'queued' && delivery === 'none';

const list = new Intl.ListFormat('en');

export function waitInWords({ reason, waitingFor = [], noPilot, for: agent }: WaitingGoal): {
  text: string;
  tone: Tone;
} {
  const nobody = agent ? `${agent} is not in contact` : 'No Pilot in this repository is listening';
  if (reason === undefined) return { text: `Waits in the inbox of ${agent}`, tone: 'gray' };
  if (reason === 'no_pilot') return { text: nobody, tone: 'amber' };
  if (reason === 'pilots_busy') return { text: `Waits for ${agent ?? 'a Pilot'} to be free`, tone: 'gray' };
  const items = list.format(
    waitingFor.map(
      ({ key, state, failed }) =>
        `${key} (${failed ? 'failed' : state === 'unknown' ? 'not known here' : spaced(state)})`,
    ),
  );
  if (reason === 'item_failed') return { text: `Held up by a failure: waits for ${items}`, tone: 'red' };
  const text = `Waits for ${items} to ${reason === 'not_landed' ? 'land' : 'be done'}`;
  return noPilot ? { text: `${text}. ${nobody}`, tone: 'amber' } : { text, tone: 'gray' };
}
