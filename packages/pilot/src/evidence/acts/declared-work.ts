import type { PilotData, PilotEvent } from '@muster/domain';
import { readArguments } from '../shell/arguments.ts';
import { simpleCommands } from '../shell/simple-commands.ts';
import { programName } from '../shell/wrappers.ts';

export const WORK_OUTCOMES = ['done', 'failed', 'blocked', 'needs_human', 'cancelled'] as const;

export type WorkEvent = Extract<PilotEvent, { type: `work.${string}` }>;

/** The options of `muster report work`. */
export interface WorkDeclaration {
  title?: string;
  url?: string;
  queued?: boolean;
  outcome?: PilotData<'work.finished'>['outcome'];
  detail?: string;
}

/** A bare number is an issue, because a shell reads an unquoted `#42` as a comment. */
export const workKeyOf = (typed: string): string => typed.trim().replace(/^(?=\d+$)/, '#');

export function workEvent(item: string, { title, url, queued, outcome, detail }: WorkDeclaration): WorkEvent {
  const key = workKeyOf(item);
  if (outcome) return { type: 'work.finished', data: { key, outcome, detail } };
  return { type: queued ? 'work.queued' : 'work.started', data: { key, title, url, source: 'declared' } };
}

/** The events of each `muster report work` in a shell line. */
export function declaredWork(line: string): WorkEvent[] {
  if (!line.includes('report')) return [];
  return simpleCommands(line).flatMap(({ argv }) => {
    const [program = '', ...words] = argv[0] === 'node' ? argv.slice(1) : argv;
    if (!/^muster(?:\.cjs)?$/.test(programName(program))) return [];
    const args = readArguments(words, 'title url outcome detail name instance');
    const [command, subject, key] = args.operands;
    const outcome = WORK_OUTCOMES.find((known) => known === args.value('outcome'));
    if (command !== 'report' || subject !== 'work' || !key?.trim() || /[$`]/.test(key)) return [];
    if (args.has('help', 'h', 'name', 'instance') || (args.has('outcome') && !outcome)) return [];
    const [title, url, detail] = ['title', 'url', 'detail'].map((name) => args.value(name));
    return workEvent(key, { title, url, detail, outcome, queued: args.has('queued') });
  });
}
