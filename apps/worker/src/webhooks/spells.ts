import { type Database, loadAgents, type News, type Progress, readFleet, type Told } from '@muster/db';
import { type AgentState, judge, NO_PRESENCE, type Presence, promisesHeartbeats, type Verdict } from '@muster/domain';
import { type PackedPulse, type Pulse, unpackPulse } from '@muster/payload';
import { spellNotice } from './notices.ts';

/** Heartbeats to wait for after an outage. */
const GRACE_BEATS = 3;

/** An agent that needs a person. A spell lasts as long as it does so for one cause. */
interface Needy {
  instanceId: string;
  name: string;
  pulse: Pulse;
  presence: Presence;
  verdict: Verdict;
}

interface Clock {
  judgedAt: number;
  /** For how long this worker has been looking without a break. */
  watchedMs: number;
}

async function readNeedy(db: Database, progress: Progress, at: number): Promise<Needy[]> {
  const fleet = await readFleet<PackedPulse>(db, progress);
  return fleet.flatMap(([instanceId, name, , , packed, seenAt, heartbeatAt = 0, everySeconds = 0]) => {
    if (!packed) return [];
    const pulse = unpackPulse(packed);
    const presence = seenAt === undefined ? NO_PRESENCE : { seenAt, heartbeatAt, everySeconds };
    const verdict = judge(pulse, presence, at);
    const needy = verdict.activity === 'needs_input' || verdict.activity === 'stalled';
    return needy ? { instanceId, name, pulse, presence, verdict } : [];
  });
}

/** Tells one spell from the next, even where no look fell between them. */
function markOf({ verdict: { activity, reason }, pulse }: Needy, { core }: AgentState): string {
  if (activity === 'stalled') return `${activity} ${pulse.progressAt || pulse.queuedSince}`;
  return `${activity} ${reason === 'needs_human' ? core.lastRunEndedAt : core.open?.pause?.at}`;
}

/** While Muster was down, no heartbeat could arrive: that silence is not the agent's. */
const mayYetBeat = ({ verdict, pulse, presence }: Needy, watchedMs: number): boolean =>
  verdict.reason === 'no_contact' &&
  promisesHeartbeats(pulse, presence) &&
  watchedMs < GRACE_BEATS * presence.everySeconds * 1000;

const predatesWebhook = ({ verdict, pulse, presence }: Needy, told: Told): boolean =>
  !told.looked &&
  pulse.changedAt <= told.position &&
  judge(pulse, presence, told.judgedAt).activity === verdict.activity;

/** The spells that began or ended since the owner was last told, with a notice for each that began. */
export async function changedSpells(
  db: Database,
  progress: Progress,
  told: Told,
  { judgedAt, watchedMs }: Clock,
): Promise<Pick<News, 'marks' | 'notices'>> {
  const needy = await readNeedy(db, progress, judgedAt);
  const marks: News['marks'] = new Map([...told.marks.keys()].map((instanceId) => [instanceId, null]));
  for (const { instanceId } of needy) marks.delete(instanceId);

  const isKnown = ({ instanceId, pulse, verdict }: Needy): boolean =>
    pulse.changedAt <= told.position && told.marks.get(instanceId)?.startsWith(verdict.activity) === true;
  const unknown = needy.filter((agent) => !isKnown(agent));
  const stored = await loadAgents(
    db,
    progress,
    unknown.map(({ instanceId }) => instanceId),
  );

  const notices: News['notices'] = [];
  for (const agent of unknown) {
    const { state } = stored.get(agent.instanceId) as { state: AgentState };
    const mark = markOf(agent, state);
    const isOld = predatesWebhook(agent, told);
    if (mark === told.marks.get(agent.instanceId) || (!isOld && mayYetBeat(agent, watchedMs))) continue;
    marks.set(agent.instanceId, mark);
    if (!isOld) notices.push(spellNotice(agent, state, progress.checkpoint, judgedAt));
  }
  return { marks, notices };
}
