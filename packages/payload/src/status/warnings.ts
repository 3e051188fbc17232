import { type Collisions, counted, type Warning } from '@muster/domain';
import type { Card } from '../render/card.ts';
import type { Judged } from '../team/team.ts';

function leftBehind({ verdict, pulse }: Judged): boolean {
  return verdict.activity === 'offline' && pulse !== undefined && pulse.leftover + pulse.unpushed > 0;
}

export function hasWarnings(member: Judged, collisions: Collisions): boolean {
  return Boolean(member.pulse?.ownWarnings) || leftBehind(member) || collisions.has(member.instanceId);
}

/** An agent's own warnings, and those that only the clock or its teammates can show. */
export function warningsOf(
  member: Judged,
  card: Card | undefined,
  collisions: Collisions,
  nameOf: (instanceId: string) => string,
): Warning[] {
  const warnings = [...collisions.warningsOf(member.instanceId, nameOf), ...(card?.notes.warnings ?? [])];
  if (member.pulse && leftBehind(member)) {
    const { leftover, unpushed } = member.pulse;
    const left = [leftover && counted(leftover, 'leftover file'), unpushed && counted(unpushed, 'unpushed commit')];
    warnings.push({ code: 'offline_with_work', message: `Went offline with ${left.filter(Boolean).join(' and ')}.` });
  }
  return warnings;
}
