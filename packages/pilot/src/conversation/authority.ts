import { exceedsAuthority, type MergeAuthority } from '@muster/domain';
import type { Act } from '../evidence/acts/index.ts';

export const AUTHORITY_RULES: Partial<Record<MergeAuthority, string>> = {
  pr: 'You may push branches and open pull requests, but not merge or push to the trunk.',
  none: 'You may not push, or open or merge pull requests.',
};

export interface Denial {
  /** For the model. */
  reason: string;
  /** For the log: acts known not to have been done. */
  attempts: Act[];
}

export function denyBeyond(authority: MergeAuthority | undefined, planned: Act[]): Denial | undefined {
  const beyond = planned.filter((act) => exceedsAuthority(act, authority));
  if (!authority || beyond.length === 0) return undefined;
  const kinds = [...new Set(beyond.map((act) => act.kind))].join(', ');
  return {
    reason: `Muster refused this call (${kinds}), and none of it ran. ${AUTHORITY_RULES[authority]} Do not work around this; say what is left for someone who may.`,
    attempts: beyond.map((act) => ({ ...act, ok: false, summary: `Denied before it ran: ${act.summary}` })),
  };
}
