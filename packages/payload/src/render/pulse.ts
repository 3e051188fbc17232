import type { Vitals } from '@muster/domain';

/** What a read needs of every agent in the team, to count and order them before it fetches any text. */
export interface Pulse extends Vitals {
  changedAt: number;
  irreversibleActs: number;
  violations: number;
  leftover: number;
  unpushed: number;
  ownWarnings: number;
  /** The least that its summary entry takes. */
  summaryBytes: number;
  /** Of its holdings; empty when it has none. */
  holdingsDigest: string;
  /** The repository whose goals it can take from a backlog, or empty. */
  takesGoalsOf: string;
}

const DEGRADED = 1;
const DISCONNECTED = 2;
const PAUSE_ANSWERED = 4;
const NEEDS_HUMAN = 8;
const CATCHING_UP = 256;
const ACTS_AS_LEAD = 512;

export type PackedPulse = [
  flags: number,
  contactAt: number,
  disconnectedAt: number,
  progressAt: number,
  pauseReason: Pulse['pauseReason'],
  pausedUntil: number,
  queuedSince: number,
  stallMs: number,
  offlineMs: number,
  changedAt: number,
  irreversibleActs: number,
  violations: number,
  leftover: number,
  unpushed: number,
  ownWarnings: number,
  summaryBytes: number,
  holdingsDigest: string,
  // The rows of the first fold version, which serve during an upgrade, end here.
  askedAt?: number,
  retireMs?: number,
  takesGoalsOf?: string,
];

/** A bare array, because every status read parses one for each agent of the team. */
export function packPulse(pulse: Pulse): PackedPulse {
  const flags =
    (pulse.degraded ? DEGRADED : 0) |
    (pulse.catchingUp ? CATCHING_UP : 0) |
    (pulse.actsAsLead ? ACTS_AS_LEAD : 0) |
    (pulse.disconnected ? DISCONNECTED : 0) |
    (pulse.pauseAnswered ? PAUSE_ANSWERED : 0) |
    (pulse.needsHuman ? NEEDS_HUMAN : 0);
  return [
    flags,
    pulse.contactAt,
    pulse.disconnectedAt,
    pulse.progressAt,
    pulse.pauseReason,
    pulse.pausedUntil,
    pulse.queuedSince,
    pulse.stallMs,
    pulse.offlineMs,
    pulse.changedAt,
    pulse.irreversibleActs,
    pulse.violations,
    pulse.leftover,
    pulse.unpushed,
    pulse.ownWarnings,
    pulse.summaryBytes,
    pulse.holdingsDigest,
    pulse.askedAt,
    pulse.retireMs,
    pulse.takesGoalsOf,
  ];
}

export function unpackPulse(packed: PackedPulse): Pulse {
  return {
    degraded: (packed[0] & DEGRADED) !== 0,
    catchingUp: (packed[0] & CATCHING_UP) !== 0,
    actsAsLead: (packed[0] & ACTS_AS_LEAD) !== 0,
    disconnected: (packed[0] & DISCONNECTED) !== 0,
    pauseAnswered: (packed[0] & PAUSE_ANSWERED) !== 0,
    needsHuman: (packed[0] & NEEDS_HUMAN) !== 0,
    contactAt: packed[1],
    disconnectedAt: packed[2],
    progressAt: packed[3],
    pauseReason: packed[4],
    pausedUntil: packed[5],
    queuedSince: packed[6],
    stallMs: packed[7],
    offlineMs: packed[8],
    changedAt: packed[9],
    irreversibleActs: packed[10],
    violations: packed[11],
    leftover: packed[12],
    unpushed: packed[13],
    ownWarnings: packed[14],
    summaryBytes: packed[15],
    holdingsDigest: packed[16],
    askedAt: packed[17] ?? 0,
    retireMs: packed[18] ?? 0,
    takesGoalsOf: packed[19] ?? '',
  };
}
