import type { MergeAuthority } from '../input/agent-config.ts';

const ALWAYS_IRREVERSIBLE = [
  'push.trunk',
  'push.force',
  'pr.merge',
  'repo.delete',
  'reset.hard',
  'clean',
  'discard',
  'release.publish',
  'package.publish',
  'deploy',
] as const;

export const ACT_KINDS = [
  ...ALWAYS_IRREVERSIBLE,
  'push',
  'pr.open',
  'commit',
  'branch.delete',
  'file.delete',
  'other',
] as const;
export type ActKind = (typeof ACT_KINDS)[number];

export function isIrreversible(act: { kind: ActKind; irreversible?: boolean }): boolean {
  return act.irreversible === true || ALWAYS_IRREVERSIBLE.some((kind) => kind === act.kind);
}

/** `trunk` marks a force-push that landed on the trunk. Under unset authority nothing is judged. */
export function exceedsAuthority(
  act: { kind: ActKind; trunk?: boolean },
  authority: MergeAuthority | undefined,
): boolean {
  if (authority === 'pr') return act.kind === 'pr.merge' || act.kind === 'push.trunk' || act.trunk === true;
  return authority === 'none' && (act.kind.startsWith('push') || act.kind.startsWith('pr.'));
}
