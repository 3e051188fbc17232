import { isTracker, TRACKER_KEY } from './prompt.ts';

const KEY_IN_BRANCH = new RegExp(`(?:^|[/_-])(?<key>${TRACKER_KEY})`);
/** A bare number counts only where it opens a part of the name, or follows a word for work: `node-20` names nothing. */
const NUMBER_IN_BRANCH =
  /(?:^|\/)(?:(?:fix|fixes|bug|bugfix|hotfix|feat|feature|issue|issues|gh|ticket|task)[-_]?)*#?([1-9]\d{0,4})(?=$|[-_/](?!\d))/i;
const NUMBERED_OTHERWISE =
  /^(?:releases?|rel|stable|support|versions?|dependabot|renovate|backup)\/|\b\d+[-_](?:stable|x)\b/i;
/** A number after one of these counts something else, though a tracker's key further on still names the work. */
const COUNTER =
  /(?:^|\/)(?:backports?|pr|mr|pull|sprint|milestone|iteration|phase|stage|step|part|week|day|chapter|lesson)\/\d+/gi;

/** The key of the work item that a branch is named after. */
export function referenceInBranch(branch: string): string | undefined {
  if (NUMBERED_OTHERWISE.test(branch)) return undefined;
  const { key, project } = KEY_IN_BRANCH.exec(branch)?.groups ?? {};
  if (project && isTracker(project) && project !== 'GH') return key;
  const number = NUMBER_IN_BRANCH.exec(branch.replace(COUNTER, ''))?.[1];
  return number && `#${number}`;
}
