import { agentsWithEvent, recordedTimeOf } from '@muster/db';
import type { EventType } from '@muster/domain';
import { verdictOf } from '@muster/payload';
import type { Reading } from '../../reading/read-current.ts';
import type { RunSubject } from './choose-subjects.ts';

const SETTLING: EventType[] = ['run.ended', 'run.abandoned', 'run.paused', 'question.asked'];

/** Those of these settled agents or runs that settled later than a position. */
export async function settledAfter(
  { db, scope, moment }: Reading,
  settled: RunSubject[],
  after: number,
): Promise<RunSubject[]> {
  const ids = [...new Set(settled.map(({ member }) => member.instanceId))];
  const moved = await agentsWithEvent(db, scope.workspaceId, ids, { types: SETTLING, after, upTo: moment.position });
  const then = (await recordedTimeOf(db, scope.workspaceId, after)) ?? 0;
  return settled.filter(({ member, run }) => {
    if (run?.state === 'ended') return (run.endPosition ?? run.tally.lastPosition) > after;
    // A stall has no event, so it is new if the agent had not stalled at that position's time.
    if (member.verdict.activity === 'stalled') return verdictOf(member, then).activity !== 'stalled';
    return moved.has(member.instanceId);
  });
}
