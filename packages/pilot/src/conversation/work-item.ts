import { LIMITS, maskCredentials, type WorkItemRef } from '@muster/domain';
import type { WorkEvent } from '../evidence/acts/declared-work.ts';
import { referenceInBranch, trackerOf } from '../evidence/references/branch.ts';
import { findReferences, type Repository } from '../evidence/references/keys.ts';
import { type PromptItems, readPrompt } from '../evidence/references/prompt.ts';
import type { WorkSource } from '../state/conversation.ts';
import type { Step } from './step.ts';

const WEAKEST_FIRST: WorkSource[] = ['branch', 'prompt', 'command', 'declared'];
const MAX_QUEUED = 50;
const REMEMBERED_TRACKERS = 20;

export function repositoryOf({ conversation, evidence }: Step): Repository {
  return conversation.tree?.repo ?? evidence.probe?.snapshot.repo ?? {};
}

export const NO_ITEMS: PromptItems = { asked: [], mentions: [] };

export function noteTrackers({ conversation }: Step, items: WorkItemRef[]): void {
  const trackers = items.flatMap(({ key }) => trackerOf(key) ?? []);
  if (trackers.length === 0) return;
  conversation.trackers = [...new Set([...trackers, ...(conversation.trackers ?? [])])].slice(0, REMEMBERED_TRACKERS);
}

/** Reads a prompt. A mention may be a request that was not understood, so the model is reminded that it can say so. */
export function itemsNamedIn(step: Step, prompt: string): PromptItems {
  const read = readPrompt(prompt, repositoryOf(step));
  // What a Lead is asked about an item is for its team to do.
  const { asked, mentions: all } = step.conversation.actsAsLead
    ? { asked: [], mentions: [...read.asked, ...read.mentions] }
    : read;
  noteTrackers(step, [...asked, ...all]);
  const mentions = all.filter(({ key }) => key !== step.conversation.item?.key).slice(0, LIMITS.mentions);
  if (asked.length === 0 && mentions.length > 0 && step.circumstances.canReportWork) {
    const keys = mentions.map(({ key }) => key).join(', ');
    step.reply.context.push(
      `Muster took ${keys} as only mentioned. If you are now working on such an item, call report_work with its key.`,
    );
  }
  return { asked, mentions };
}

export const namesAnotherItem = ({ conversation }: Step, named: WorkItemRef[]): boolean =>
  named.some(({ key }) => key !== conversation.item?.key);

/** Starts the item, unless the one in hand is known by stronger evidence. */
export function takeItem(step: Step, item: WorkItemRef, source: WorkSource): void {
  noteTrackers(step, [item]);
  const held = step.conversation.item;
  const advantage = WEAKEST_FIRST.indexOf(source) - (held ? WEAKEST_FIRST.indexOf(held.source) : -1);
  if (advantage < 0 || (advantage === 0 && held?.key === item.key && !item.title)) return;
  step.conversation.item = { key: maskCredentials(item.key), source };
  step.conversation.undecided = false;
  step.emit('work.started', { ...item, source });
}

/** One item that a prompt asks for replaces any other. Of several, none is taken. */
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
  const key = referenceInBranch(step.conversation.tree?.branch ?? '', step.conversation.trackers);
  if (key && step.openRun && !step.conversation.undecided) takeItem(step, { key }, 'branch');
}

/** Records what the agent said of its work, under the same key that a prompt would give the item. */
export function declare(step: Step, event: WorkEvent): void {
  const given = event.data.key;
  const key = (/^https?:|#/.test(given) && findReferences(given, repositoryOf(step))[0]?.item.key) || given;
  if (event.type === 'work.started') takeItem(step, { ...event.data, key }, 'declared');
  else step.emit(event.type, { ...event.data, key });
  if (event.type === 'work.finished' && step.conversation.item?.key === key) step.conversation.item = undefined;
}
