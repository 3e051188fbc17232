import { maskCredentials, type WorkItemRef } from '@muster/domain';
import type { WorkEvent } from '../evidence/acts/declared-work.ts';
import { referenceInBranch } from '../evidence/references/branch.ts';
import { type Repository, referencesIn } from '../evidence/references/prompt.ts';
import type { WorkSource } from '../state/conversation.ts';
import type { Step } from './step.ts';

const WEAKEST_FIRST: WorkSource[] = ['branch', 'prompt', 'command', 'declared'];
const MAX_QUEUED = 50;

export function repositoryOf({ conversation, evidence }: Step): Repository {
  return conversation.tree?.repo ?? evidence.probe?.snapshot.repo ?? {};
}

export const itemsNamedIn = (step: Step, prompt: string): WorkItemRef[] =>
  referencesIn(maskCredentials(prompt), repositoryOf(step));

export const namesAnotherItem = ({ conversation }: Step, named: WorkItemRef[]): boolean =>
  named.some(({ key }) => key !== conversation.item?.key);

/** Starts the item, unless the one in hand is known by stronger evidence. */
export function takeItem(step: Step, item: WorkItemRef, source: WorkSource): void {
  const held = step.conversation.item;
  const advantage = WEAKEST_FIRST.indexOf(source) - (held ? WEAKEST_FIRST.indexOf(held.source) : -1);
  if (advantage < 0 || (advantage === 0 && held?.key === item.key && !item.title)) return;
  step.conversation.item = { key: maskCredentials(item.key), source };
  step.conversation.undecided = false;
  step.emit('work.started', { ...item, source });
}

/** One item named by a prompt replaces any other. Of several, none is taken. */
export function takePromptedItem(step: Step, named: WorkItemRef[]): void {
  const [only] = named;
  if (only && named.length === 1) {
    if (namesAnotherItem(step, named)) step.conversation.item = undefined;
    takeItem(step, only, 'prompt');
  } else if (only) {
    step.conversation.undecided = true;
    const waiting = named.filter(({ key }) => key !== step.conversation.item?.key).slice(0, MAX_QUEUED);
    for (const item of waiting) step.emit('work.queued', { ...item, source: 'prompt' });
  }
}

export function takeBranchItem(step: Step): void {
  const key = referenceInBranch(step.conversation.tree?.branch ?? '');
  if (key && step.openRun && !step.conversation.undecided) takeItem(step, { key }, 'branch');
}

/** Records what the agent said of its work, under the same key that a prompt would give the item. */
export function declare(step: Step, event: WorkEvent): void {
  const given = event.data.key;
  const key = (/^https?:|#/.test(given) && referencesIn(given, repositoryOf(step))[0]?.key) || given;
  if (event.type === 'work.started') takeItem(step, { ...event.data, key }, 'declared');
  else step.emit(event.type, { ...event.data, key });
  if (event.type === 'work.finished' && step.conversation.item?.key === key) step.conversation.item = undefined;
}
