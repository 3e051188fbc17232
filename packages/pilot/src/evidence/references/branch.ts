import { isTracker, TRACKER_KEY } from './keys.ts';

const KEY_IN_BRANCH = new RegExp(`(?:^|[/_-])(?<key>${TRACKER_KEY})`);
/** A bare number counts only where it opens a part of the name, or follows a word for work: `node-20` names nothing. */
const NUMBER_IN_BRANCH =
  /(?:^|\/)(?:(?:fix|fixes|bug|bugfix|hotfix|feat|feature|issue|issues|gh|ticket|task)[-_]?)*#?([1-9]\d{0,4})(?=$|[-_/](?!\d))/i;
const NUMBERED_OTHERWISE =
  /^(?:releases?|rel|stable|support|versions?|dependabot|renovate|backup)\/|\b\d+[-_](?:stable|x)\b/i;
/** A number after one of these counts something else, though a tracker's key further on still names the work. */
const COUNTER =
  /(?:^|\/)(?:backports?|pr|mr|pull|sprint|milestone|iteration|phase|stage|step|part|week|day|chapter|lesson)\/\d+/gi;

/** Tools that open a branch's name with random characters, which are sometimes all digits. */
const RANDOM_PREFIX = /^(?:vk|vibe-kanban)\/[\da-f]{4}\b|^(?:claude|codex|cursor|jules|devin|worktree)[/-]\d+$/;
const KEY_IN_ANY_CASE = /(?<![a-z\d])([a-z][a-z\d]{1,9})-(?=([1-9]\d{0,5})(?![a-z\d]|\.\d))/gi;

function knownKeyIn(branch: string, trackers: readonly string[]): string | undefined {
  for (const [, project = '', number] of branch.matchAll(KEY_IN_ANY_CASE))
    if (trackers.includes(project.toUpperCase())) return `${project.toUpperCase()}-${number}`;
  return undefined;
}

/** The `ENG` of `ENG-7`. */
export const trackerOf = (key: string): string | undefined => /^([A-Z][A-Z\d]{1,9})-\d+$/.exec(key)?.[1];

/** The key of the work item that a branch is named after. In lower case, only a key of the given trackers counts. */
export function referenceInBranch(branch: string, trackers: readonly string[] = []): string | undefined {
  if (NUMBERED_OTHERWISE.test(branch)) return undefined;
  const { key, project } = KEY_IN_BRANCH.exec(branch)?.groups ?? {};
  if (project && isTracker(project) && project !== 'GH') return key;
  const number = NUMBER_IN_BRANCH.exec(branch.replace(RANDOM_PREFIX, '').replace(COUNTER, ''))?.[1];
  return knownKeyIn(branch, trackers) ?? (number && `#${number}`);
}
