import {
  type Database,
  loadAgents,
  type News,
  type Progress,
  readFleet,
  readSummaries,
  type StoredAgent,
  type Told,
} from '@muster/db';
import { type AgentState, type Core, judge, type Presence, promisesHeartbeats, type Verdict } from '@muster/domain';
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
  return fleet.flatMap(({ instanceId, name, pulse: packed, presence }) => {
    if (!packed) return [];
    const pulse = unpackPulse(packed);
    const verdict = judge(pulse, presence, at);
    const needy = verdict.activity === 'needs_input' || verdict.activity === 'stalled';
    return needy ? { instanceId, name, pulse, presence, verdict } : [];
  });
}

/** Tells one spell from the next, even where no look fell between them. */
function markOf({ verdict: { activity, reason }, pulse }: Needy, core: string | undefined): string {
  if (activity === 'stalled') return `${activity} ${pulse.progressAt || pulse.queuedSince}`;
  return `${reason} ${core ? (JSON.parse(core) as Core).lastRunEndedAt : pulse.pausedUntil}`;
}

const idsOf = (agents: Needy[]): string[] => agents.map(({ instanceId }) => instanceId);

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
  const ended = needy.filter(({ verdict }) => verdict.reason === 'needs_human');
  const cores = await readSummaries(db, progress, 'core', idsOf(ended));

  const marks: News['marks'] = new Map([...told.marks.keys()].map((instanceId) => [instanceId, null]));
  const toTell: Needy[] = [];
  for (const agent of needy) {
    marks.delete(agent.instanceId);
    const mark = markOf(agent, cores.get(agent.instanceId));
    const isOld = predatesWebhook(agent, told);
    if (mark === told.marks.get(agent.instanceId) || (!isOld && mayYetBeat(agent, watchedMs))) continue;
    marks.set(agent.instanceId, mark);
    if (!isOld) toTell.push(agent);
  }

  const stored = await loadAgents(db, progress, idsOf(toTell));
  const stateOf = ({ instanceId }: Needy): AgentState => (stored.get(instanceId) as StoredAgent).state;
  return { marks, notices: toTell.map((agent) => spellNotice(agent, stateOf(agent), progress.checkpoint, judgedAt)) };
}
