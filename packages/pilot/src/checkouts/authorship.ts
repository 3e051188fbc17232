import type { DirtyFile } from '@muster/domain';
import type { Reach } from '../evidence/calls/reach.ts';
import { COARSEST_TICK_MS } from '../evidence/git/hash-cache.ts';

// Who changed each dirty file of a checkout, judged from the calls that were running. It touches no file or clock.

export interface Writer {
  /** The agent's id. */
  agent: string;
  /** Calls of one conversation are no rivals of each other. */
  session: string;
  runId?: string;
}

/** A call that may write in the checkout. */
export interface WatchedCall extends Writer, Omit<Reach, 'checkout'> {
  id: string;
  startedAt: number;
  endedAt?: number;
  /** It was seen to end. One that was cut short may have stopped long before anybody knew, and earns no credit. */
  finished?: boolean;
  /** It stands for a whole run whose calls are not seen. It is a rival to others, and earns no credit itself. */
  wholeRun?: { pid?: number };
  /** While it alone ran, HEAD moved or a dirty file went. */
  stirred?: boolean;
}

export interface KnownFile extends DirtyFile {
  /** When it was first seen with this content. */
  seenAt: number;
  author?: Writer;
  /** The calls that were running when it changed, until one is known for its author. */
  suspects?: (Writer & { id: string })[];
  /** The agents that changed it earlier, or may have, since it was last clean. */
  hands?: string[];
}

export interface Authorship {
  /** When git was asked for `files`. */
  lookedAt?: number;
  files: KnownFile[];
  /** Files that are no longer dirty, newest first. One that comes back from a stash is its author's again. */
  departed: KnownFile[];
  calls: WatchedCall[];
}

/** What one look found. */
export interface Sight {
  at: number;
  files: DirtyFile[];
  /** The file system's time of a file's last change, which no copy or `touch` sets back. */
  changedAt(path: string): number | undefined;
  /** 0 where a move says nothing of work, as in a fresh clone. */
  headMovedAt: number;
  mergedAt: number;
}

const MOST_DEPARTED = 500;

function sameContent(was: DirtyFile, is: DirtyFile): boolean {
  return was.hash !== undefined && is.hash !== undefined ? was.hash === is.hash : was.modifiedAt === is.modifiedAt;
}

const ranAt = ({ startedAt, endedAt = Infinity }: WatchedCall, time: number): boolean =>
  time >= startedAt && time <= endedAt + 1;

function mayHaveChanged(call: WatchedCall, path: string, sight: Sight, lookedAt = 0): boolean {
  if (call.files && !call.files.includes(path)) return false;
  // Only a look since the call began shows that a change with no exact time came after that.
  const bracketed = call.files !== undefined || lookedAt >= call.startedAt;
  const time = sight.changedAt(path);
  if (time === undefined) return bracketed && ranAt(call, sight.at);
  if (bracketed && time % 1000 === 0 && ranAt(call, Math.min(sight.at, time + COARSEST_TICK_MS))) return true;
  return ranAt(call, Math.min(sight.at, time));
}

const writerOf = ({ agent, session, runId }: Writer): Writer => ({ agent, session, runId });

/** Those who made a file's present content, or may have. */
const writersOf = ({ author, suspects = [] }: KnownFile): Writer[] => (author ? [author] : suspects);

function noteChange(file: DirtyFile, was: KnownFile | undefined, known: Authorship, sight: Sight): KnownFile {
  const calls = known.calls.filter((call) => mayHaveChanged(call, file.path, sight, known.lookedAt));
  const mayBeBack = calls.every((call) => call.bringsIn) && (calls.length > 0 || file.status !== 'deleted');
  const back = mayBeBack && known.departed.find((old) => old.path === file.path && sameContent(old, file));
  if (back) return withHistory(file, back);
  const hands = was && [...new Set([...(was.hands ?? []), ...writersOf(was).map(({ agent }) => agent)])];
  return {
    ...file,
    seenAt: sight.at,
    suspects: calls.length > 0 ? calls.map((call) => ({ id: call.id, ...writerOf(call) })) : undefined,
    hands: hands?.length ? hands : undefined,
  };
}

function withHistory(file: DirtyFile, { seenAt, author, suspects, hands }: KnownFile): KnownFile {
  return { ...file, seenAt, author, suspects, hands };
}

/** Takes in a look, and notes who was at work on whatever has changed since the last. */
export function noteSight(known: Authorship, sight: Sight): void {
  const before = new Map(known.files.map((file) => [file.path, file]));
  const files = sight.files.map((file) => {
    const was = before.get(file.path) ?? before.get(file.from ?? '');
    return was && sameContent(was, file) ? withHistory(file, was) : noteChange(file, was, known, sight);
  });
  for (const { path } of files) before.delete(path);
  const free = known.calls.filter((call) => !call.files);
  for (const call of free) {
    if (free.some(({ session }) => session !== call.session)) continue;
    const sawDeparture = before.size > 0 && (known.lookedAt ?? 0) >= call.startedAt && ranAt(call, sight.at);
    if (sawDeparture || (sight.headMovedAt > 0 && ranAt(call, sight.headMovedAt))) call.stirred = true;
  }
  for (const call of free) if (sight.mergedAt > 0 && ranAt(call, sight.mergedAt)) call.bringsIn = true;
  known.departed = [...before.values(), ...known.departed].slice(0, MOST_DEPARTED);
  known.files = files;
  known.lookedAt = sight.at;
}

function isAuthor(call: WatchedCall, { author, suspects = [], status }: KnownFile): boolean {
  if (author || !suspects.some(({ id }) => id === call.id)) return false;
  if (call.files) return true;
  return !call.bringsIn && status !== 'conflicted' && suspects.every(({ session }) => session === call.session);
}

/** Credits the calls whose end has been looked at, and forgets them. Gives the agents that changed the checkout. */
export function settleCalls(known: Authorship): string[] {
  const ended = known.calls.filter(({ endedAt = Infinity }) => endedAt <= (known.lookedAt ?? 0));
  known.calls = known.calls.filter((call) => !ended.includes(call));
  return ended.flatMap((call) => {
    if (!call.finished) return [];
    const written = known.files.filter((file) => isAuthor(call, file));
    for (const file of written) Object.assign(file, { author: writerOf(call), suspects: undefined });
    return written.length > 0 || call.stirred || call.files ? call.agent : [];
  });
}

/** An agent that is told of a checkout's files. */
export interface Reader {
  agent: string;
  firstLookAt: number;
  /** When its run began, if its calls are not seen. The server then judges whatever nobody else has touched. */
  unwatchedSince?: number;
  isAtWork(writer: Writer): boolean;
}

/** A file as one agent reports it. */
export function describeFile(known: KnownFile, reader: Reader): DirtyFile {
  const { seenAt, author, suspects: _, hands = [], ...file } = known;
  const { agent, unwatchedSince } = reader;
  const writers = writersOf(known);
  const others = writers.filter((writer) => writer.agent !== agent);
  const changedBy = author?.agent === agent ? undefined : author?.agent;
  const isOld = seenAt <= (unwatchedSince ?? reader.firstLookAt);
  if (unwatchedSince !== undefined && (others.length === 0 || (isOld && !others.some(reader.isAtWork)))) return file;
  if (author?.agent === agent) return { ...file, origin: 'own', runId: author.runId };
  if (others.length < writers.length || hands.includes(agent)) return { ...file, origin: 'shared', changedBy };
  return { ...file, origin: isOld && !others.some(reader.isAtWork) ? 'found' : 'unknown', changedBy };
}
