import { agentsWithEvent, recordedTimeOf } from '@muster/db';
import type { EventType } from '@muster/domain';
import { verdictOf } from '@muster/payload';
import type { Reading } from '../../reading/read-current.ts';
import type { RunSubject } from './choose-subjects.ts';

const SETTLING: EventType[] = ['run.ended', 'run.abandoned', 'run.paused', 'question.asked'];

const isStall = ({ member, run, prompted }: RunSubject): boolean =>
  member.verdict.activity === 'stalled' && (run?.state !== 'ended' || prompted === true);

/** Those of these settled agents or runs that settled later than a position. */
export async function settledAfter(
  { db, scope, moment }: Reading,
  settled: RunSubject[],
  after: number,
): Promise<RunSubject[]> {
  const ids = [...new Set(settled.map(({ member }) => member.instanceId))];
  const having = (types: EventType[]): Promise<Set<string>> =>
    agentsWithEvent(db, scope.workspaceId, ids, { types, after, upTo: moment.position });
  const [moved, left] = [await having(SETTLING), await having(['agent.disconnected'])];
  const then = (await recordedTimeOf(db, scope.workspaceId, after)) ?? 0;
  return settled.filter((subject) => {
    const { member, run } = subject;
    // Most stalls have no event, so one is new if the agent had not stalled at that position's time.
    if (isStall(subject)) return left.has(member.instanceId) || verdictOf(member, then).activity !== 'stalled';
    if (run?.state === 'ended') return (run.endPosition ?? run.tally.lastPosition) > after;
    return moved.has(member.instanceId);
  });
}

/** How many of these results are stalls later than the newest event, which a wait after that event would give again. */
export async function countUnmarkedStalls(reading: Reading, results: RunSubject[]): Promise<number> {
  const stalls = results.filter(isStall);
  const repeated = stalls.length > 0 ? await settledAfter(reading, stalls, reading.moment.position) : [];
  return new Set(repeated.map(({ member }) => member)).size;
}
