import type { Collisions } from '@muster/domain';
import { fitLeading, jsonBytes } from '../budget/bytes.ts';
import type { Flag, FlaggedAgents } from '../replies/status.ts';
import type { Judged, Labeller } from '../team/team.ts';
import { hasWarnings } from './warnings.ts';

const MOST_NAMES = 50;

export const hasFlag = (member: Judged, flag: Flag, collisions: Collisions): boolean =>
  flag === 'warnings' ? hasWarnings(member, collisions) : Boolean(member.pulse?.[flag]);

export function countFlags(team: Judged[], collisions: Collisions): Record<Flag, number> {
  const flagged = { irreversibleActs: 0, violations: 0, leftover: 0, warnings: 0 };
  for (const member of team) {
    if (member.pulse?.irreversibleActs) flagged.irreversibleActs++;
    if (member.pulse?.violations) flagged.violations++;
    if (member.pulse?.leftover) flagged.leftover++;
    if (hasWarnings(member, collisions)) flagged.warnings++;
  }
  return flagged;
}

export function nameFlagged(members: Judged[], label: Labeller): FlaggedAgents {
  const names: FlaggedAgents = { irreversibleActs: [], violations: [] };
  for (const member of members) {
    if (member.pulse?.irreversibleActs && names.irreversibleActs.length < MOST_NAMES)
      names.irreversibleActs.push(label(member));
    if (member.pulse?.violations && names.violations.length < MOST_NAMES) names.violations.push(label(member));
  }
  return names;
}

/** As many of the names as `room` holds, violations first, and the bytes that they take. */
export function fitFlagged(all: FlaggedAgents | undefined, room: number): { names?: FlaggedAgents; bytes: number } {
  if (!all) return { bytes: 0 };
  const cost = (name: string): number => jsonBytes(name) + 1;
  const violations = fitLeading(all.violations, room, cost);
  const acts = fitLeading(all.irreversibleActs, room - violations.bytes, cost);
  return {
    names: {
      irreversibleActs: all.irreversibleActs.slice(0, acts.count),
      violations: all.violations.slice(0, violations.count),
    },
    bytes: violations.bytes + acts.bytes,
  };
}
