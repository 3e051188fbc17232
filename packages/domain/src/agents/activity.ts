import type { AgentState } from '../state/agent-state.ts';
import { awaitsResume } from '../state/prompts.ts';
import { needsHuman, questionToLead } from '../state/questions.ts';
import type { Pause } from '../state/run.ts';

/** In attention order. */
export const ACTIVITIES = ['needs_input', 'stalled', 'unknown', 'working', 'waiting', 'idle', 'offline'] as const;
export type Activity = (typeof ACTIVITIES)[number];

export const DEFAULT_SETTINGS = { stallAfterSeconds: 900, offlineAfterSeconds: 3600, retireAfterSeconds: 3 * 86_400 };
const MISSED_HEARTBEATS = 3;

/** All that a verdict needs from the log. Times are the server's, in milliseconds; 0 means none. */
export interface Vitals {
  degraded: boolean;
  catchingUp: boolean;
  actsAsLead: boolean;
  contactAt: number;
  disconnected: boolean;
  disconnectedAt: number;
  /** Non-zero exactly while a run is open. */
  progressAt: number;
  pauseReason: Pause['reason'] | '';
  /** The pause's `until`, else its start. */
  pausedUntil: number;
  pauseAnswered: boolean;
  queuedSince: number;
  needsHuman: boolean;
  /** Of a question to its Lead, while no answer is on its way. */
  askedAt: number;
  stallMs: number;
  offlineMs: number;
  retireMs: number;
}

/** What heartbeats and inbox polls show. It is not in the log. */
export interface Presence {
  seenAt: number;
  heartbeatAt: number;
  everySeconds: number;
}

export const NO_PRESENCE: Presence = { seenAt: 0, heartbeatAt: 0, everySeconds: 0 };

export interface Verdict {
  activity: Activity;
  reason?: string;
  canWork: boolean;
  /** When the clock alone may change the verdict. */
  dueAt: number;
}

export function vitalsOf(state: AgentState): Vitals {
  const { core, config } = state;
  const pause = core.open?.pause;
  const oldestOrder = core.pending.find((order) => !awaitsResume(state, order));
  return {
    degraded: core.degradedAt !== undefined,
    catchingUp: core.catchingUp === true,
    actsAsLead: state.connectivity.actsAsLead === true,
    contactAt: core.contactAt ?? 0,
    disconnected: core.disconnected === true,
    disconnectedAt: core.disconnectedAt ?? 0,
    progressAt: core.open?.progressAt ?? 0,
    pauseReason: pause?.reason ?? '',
    pausedUntil: pause?.until ?? pause?.at ?? 0,
    pauseAnswered: pause?.answered === true,
    queuedSince: oldestOrder ? Math.max(oldestOrder.at, core.lastRunEndedAt ?? 0) : 0,
    needsHuman: needsHuman(state),
    askedAt: questionToLead(state)?.at ?? 0,
    stallMs: (config?.config.stallAfterSeconds ?? DEFAULT_SETTINGS.stallAfterSeconds) * 1000,
    offlineMs: (config?.config.offlineAfterSeconds ?? DEFAULT_SETTINGS.offlineAfterSeconds) * 1000,
    retireMs: (config?.config.retireAfterSeconds ?? DEFAULT_SETTINGS.retireAfterSeconds) * 1000,
  };
}

/** A disconnect ends the promise of heartbeats: the next Pilot in that seat may send none. */
export const promisesHeartbeats = (vitals: Vitals, presence: Presence): boolean =>
  presence.heartbeatAt > vitals.disconnectedAt;

function contactEndsAt(vitals: Vitals, presence: Presence): number {
  const lastContact = Math.max(vitals.contactAt, presence.seenAt);
  if (lastContact === 0 || (vitals.disconnected && presence.seenAt <= vitals.disconnectedAt)) return 0;
  return (
    lastContact +
    (promisesHeartbeats(vitals, presence) ? MISSED_HEARTBEATS * presence.everySeconds * 1000 : vitals.offlineMs)
  );
}

/** The one place that decides an agent's activity, for every surface. The first rule that matches wins. */
export function judge(vitals: Vitals, presence: Presence, now: number): Verdict {
  const contactEnds = contactEndsAt(vitals, presence);
  const canWork = now < contactEnds;
  const verdict = (activity: Activity, reason?: string, until = Infinity): Verdict => ({
    activity,
    reason,
    canWork,
    dueAt: Math.min(until, canWork ? contactEnds : Infinity),
  });
  const { progressAt, pauseReason, queuedSince, stallMs } = vitals;

  if (vitals.degraded) return verdict('unknown', 'degraded');
  if (vitals.catchingUp) return verdict('unknown', 'catching_up');
  if (progressAt && !canWork) return verdict('stalled', 'no_contact');
  if (vitals.askedAt) return verdict('needs_input', 'question');
  if (progressAt) {
    if (pauseReason === 'permission' || pauseReason === 'question') return verdict('needs_input', pauseReason);
    if (pauseReason && now < vitals.pausedUntil + stallMs)
      return verdict('waiting', pauseReason, vitals.pausedUntil + stallMs);
    return now < progressAt + stallMs
      ? verdict('working', undefined, progressAt + stallMs)
      : verdict('stalled', 'no_progress');
  }
  if (queuedSince) {
    return now < queuedSince + stallMs
      ? verdict('waiting', 'queued', queuedSince + stallMs)
      : verdict('stalled', 'not_picked_up');
  }
  if (vitals.needsHuman) return verdict('needs_input', 'needs_human');
  if (!vitals.contactAt && !presence.seenAt) return verdict('unknown', 'never_reported');
  return verdict(canWork ? 'idle' : 'offline');
}

/** Whether an agent has been offline for as long as its rules allow before it retires. */
export function isLongGone(vitals: Vitals, presence: Presence, now: number): boolean {
  const offlineSince = contactEndsAt(vitals, presence) || vitals.disconnectedAt;
  return (
    vitals.retireMs > 0 && judge(vitals, presence, now).activity === 'offline' && now >= offlineSince + vitals.retireMs
  );
}

/** Whether a Lead that waits for this agent has anything more to wait for. */
export function isSettled(vitals: Vitals, { activity, reason, canWork }: Verdict): boolean {
  if (reason === 'catching_up') return !canWork;
  if (activity === 'needs_input' && reason !== 'needs_human') return !vitals.pauseAnswered;
  return activity !== 'working' && activity !== 'waiting';
}
