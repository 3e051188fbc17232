import type { Activity } from '@muster/domain';
import type { RepoView, StatusEntry, StatusReply, WorkItemView } from '@muster/payload';
import { printable } from '../terminal/printable.ts';
import { type Colors, hang, type Screen } from '../terminal/screen.ts';
import { duration, localTime } from '../terminal/times.ts';

type Part = string | false | 0 | null | undefined;

/** Joins the parts that are there. Agents' text passes through here, so it comes out printable. */
export const phrase = (parts: Part[], separator = ', '): string => printable(parts.filter(Boolean).join(separator));
export const spaced = (code: string): string => code.replaceAll('_', ' ');
export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

export function paintActivity(activity: string, text: string, colors: Colors): string {
  const paints: Partial<Record<string, (text: string) => string>> = {
    needs_input: colors.yellow,
    stalled: colors.red,
    unknown: colors.magenta,
    working: colors.green,
    waiting: colors.cyan,
    offline: colors.dim,
  } satisfies Partial<Record<Activity, unknown>>;
  return paints[activity]?.(text) ?? text;
}

export const quietFor = ({ quietMinutes }: StatusEntry): string =>
  quietMinutes === undefined ? '-' : duration(quietMinutes * 60_000);

export const itemName = (item: WorkItemView): string => phrase([item.key, item.title], ' ');

export function workPhrase({ workItem, lastWorkItem }: StatusEntry): string {
  if (workItem) return itemName(workItem);
  if (!lastWorkItem) return workItem === null ? 'none named' : '-';
  return `none (last: ${phrase([lastWorkItem.key, lastWorkItem.outcome && spaced(lastWorkItem.outcome)])})`;
}

/** A tree that nobody saw is unknown, never clean. */
export function treePhrase(repo: RepoView | null | undefined): string {
  if (repo?.dirtyFiles === undefined) return 'unknown';
  return phrase([
    repo.dirtyFiles === 0 && 'clean',
    repo.inProgress && `${repo.inProgress} in progress`,
    repo.leftover && `${repo.leftover} leftover`,
    repo.unattributed && `${repo.unattributed} unattributed`,
    repo.unpushed && `${repo.unpushed} unpushed`,
  ]);
}

export const actResult = (ok: boolean | null): string => (ok ? 'done' : ok === false ? 'failed' : 'not confirmed');

/** What a person should know of this agent beyond its columns. */
export function remarks(entry: StatusEntry, now: string, colors: Colors): string[] {
  const { reason, until, question, step, irreversibleActs, lastAct, violations, stopRequestedAt } = entry;
  const why = phrase([reason && spaced(reason), until && `until ${localTime(until, now)}`], ' ');
  const acts = phrase([
    irreversibleActs && counted(irreversibleActs, 'irreversible act'),
    irreversibleActs && lastAct && `last ${lastAct.kind} (${actResult(lastAct.ok)})`,
    violations && `${counted(violations, 'act')} beyond its authority`,
  ]);
  return [
    phrase([why, question ?? (step && `last step was ${step}`)], ': '),
    phrase([entry.note]),
    acts && colors.red(acts),
    phrase([stopRequestedAt && `asked to stop at ${localTime(stopRequestedAt, now)}`]),
    phrase([entry.repo?.error && `tree unknown: ${entry.repo.error}`]),
    ...(entry.warnings ?? []).map((warning) => colors.yellow(phrase([warning.message || spaced(warning.code)]))),
  ].filter(Boolean);
}

/** When the reply was true, and whatever the server says against trusting it. */
export function caveats(
  { asOf, position, stale, warnings = [] }: Pick<StatusReply, 'asOf' | 'position' | 'stale' | 'warnings'>,
  { width, colors }: Screen,
): string[] {
  return [
    colors.dim(`As of ${localTime(asOf)} local time, position ${position}.`),
    ...(stale ? [colors.yellow(`Stale: the worker is ${counted(stale.eventsBehind, 'event')} behind.`)] : []),
    ...warnings.map((warning) => colors.yellow(printable(warning.message))),
  ].map((line) => hang('', line, width));
}
