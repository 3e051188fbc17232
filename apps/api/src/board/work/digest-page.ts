import { positionAt, readIrreversibleActs, readSpending } from '@muster/db';
import type { TeamItem } from '@muster/domain';
import { pastMoment } from '../../past/past-moment.ts';
import { idsOf } from '../../reading/members.ts';
import type { Reading } from '../../reading/read-current.ts';
import { changesSince, costOf, landedSince } from '../../work/changes.ts';
import { namerFor } from '../../work/read-items.ts';
import { readTeamWork, type TeamWork } from '../../work/team-work.ts';
import { dated } from '../fleet-reading.ts';
import type { Day, DigestPageReply, DigestQuery, ItemRow, Listed } from '../replies.ts';
import type { ViewCall } from '../view.ts';
import { itemRowsOf, workReading } from './work-reading.ts';

const MOST_LISTED = 20;

async function readDays(work: TeamWork, { db, scope }: Reading, starts: number[]): Promise<Day[]> {
  const [first] = starts;
  if (first === undefined) return [];
  const before = await positionAt(db, work.workspaceId, first - 1);
  const spending = await readSpending(db, scope, idsOf(work.agents), before, starts);
  const landings = landedSince(work.items, before).map(({ deliveryAt }) => deliveryAt);
  return starts.map((start, index) => ({
    start,
    landed: landings.filter((at) => at >= start && at < (starts[index + 1] ?? Infinity)).length,
    ...costOf(spending.filter(({ day }) => day === index + 1)),
  }));
}

/** What `team_digest` tells a Lead, for the whole workspace. Who needs a person is in the fleet's view. */
export function readDigestPage(query: DigestQuery, { workspace }: ViewCall): Promise<DigestPageReply> {
  return readTeamWork(workspace, undefined, [], async (work, reading) => {
    const { db, scope } = reading;
    const since = await pastMoment(db, work.workspaceId, query.since, 'since');
    const changes = await changesSince(work, since.position);
    const withoutGoals = workReading(work, []);
    const listed = async (items: TeamItem[]): Promise<Listed<ItemRow>> => ({
      total: items.length,
      rows: await itemRowsOf(withoutGoals, items.slice(-MOST_LISTED).reverse()),
    });
    const agentIds = idsOf(work.agents);
    const range = { after: since.position, before: Number.MAX_SAFE_INTEGER, limit: MOST_LISTED };
    const { total, acts } = await readIrreversibleActs(db, scope, agentIds, range);
    const nameOf = namerFor(work);
    return {
      ...dated(work.moment),
      since: since.asOf,
      ...costOf(await readSpending(db, scope, agentIds, since.position)),
      landed: await listed(changes.landed),
      unlanded: await listed(changes.unlanded),
      failed: await listed(changes.failed),
      handedBack: await listed(changes.handedBack),
      acts: {
        total,
        rows: acts.map(({ position, instanceId, at, data: { kind, summary, ok }, violation, acknowledgedBy }) => ({
          position,
          instanceId,
          name: nameOf(instanceId),
          at,
          kind,
          summary,
          ok,
          violation,
          acknowledged: acknowledgedBy !== null,
        })),
      },
      days: await readDays(work, reading, query.days?.split(',').map(Number) ?? []),
    };
  });
}
