import { until } from '../../faults/rig/index.ts';
import type { Truth } from '../oracle/truth.ts';
import type { Lead } from '../stage/server.ts';
import { judgeActs } from './acts.ts';
import { judgeCheckouts } from './checkouts.ts';
import { judgeActivity, judgeDeliveredOrders, judgeItem, judgeListedOrders } from './conversation.ts';
import { judgeDeliveries } from './delivery.ts';
import type { Entry, Status, WorkStatus } from './replies.ts';
import { type Tally, verdictOf } from './tally.ts';
import { judgeWarnings } from './warnings.ts';

const ENTRY_JUDGES = [judgeItem, judgeCheckouts, judgeActs, judgeWarnings, judgeListedOrders];
const MOST_BYTES = 24_000;

/** A reply that says it is stale claims nothing about now. */
const currentStatus = (lead: Lead, args: object): Promise<Status> =>
  until('the status is current', async () => {
    const status = await lead.ask<Status>('subordinate_status', { ...args, maxBytes: MOST_BYTES });
    return !status?.stale && status;
  });

async function fullEntry(lead: Lead, team: Status, name: string): Promise<Entry | undefined> {
  const entry = team.subordinates.find((each) => each.name === name);
  return entry?.detail === 'full' ? entry : (await currentStatus(lead, { instanceId: name })).subordinates[0];
}

/** Reads what the Lead would, and judges every statement in it. */
export async function judgeDay(truth: Truth, lead: Lead, tally: Tally): Promise<void> {
  const team = await currentStatus(lead, { detail: 'full' });
  const roster = Object.values(team.roster).flat();
  const seats = truth.seats.map(({ name }) => name);
  const whole = team.total === seats.length && seats.every((name) => roster.includes(name));
  tally.about('the team')({
    kind: 'roster',
    said: roster.sort().join(', '),
    verdict: verdictOf(whole),
    truth: `it is ${seats.join(', ')}`,
  });

  let catchingUp = false;
  for (const seat of truth.seats) {
    const entry = roster.includes(seat.name) && (await fullEntry(lead, team, seat.name));
    if (!entry) continue;
    const hearing = { truth, seat, entry, tally, note: tally.about(seat.name) };
    judgeActivity(hearing);
    if (entry.reason === 'catching_up') catchingUp = true;
    else for (const judge of ENTRY_JUDGES) judge(hearing);
  }
  judgeDeliveredOrders(truth, tally);

  const work = await lead.ask<WorkStatus>('work_status', { maxBytes: MOST_BYTES });
  if (!work) throw new Error('work_status refused to answer.');
  if (!work.stale && !catchingUp) judgeDeliveries(truth, work, tally);
}
