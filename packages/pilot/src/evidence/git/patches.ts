import { fingerprint } from '../../system/fingerprint.ts';

/** One line of context is what any merge without a conflict leaves alone. The rest keep the user's settings out. */
export const PATCH = [
  ...['--patch', '--unified=1', '--inter-hunk-context=0', '--full-index', '--no-renames', '--no-color'],
  ...['--no-ext-diff', '--no-textconv', '--submodule=short', '--ignore-submodules=none'],
];
export const PATCH_LOG = ['log', '--no-merges', '--no-show-signature', '--format=%x00commit', ...PATCH];

/** A remote is searched only where it touches these many of the work's files, which keeps a command line short. */
const MOST_PATHS = 200;

export const pathspecsOf = (paths: string[]): string[] =>
  paths.slice(0, MOST_PATHS).map((path) => `:(top,literal)${path}`);

/** Like `git patch-id`, it ignores line numbers. Unlike it, it heeds white space, which can be the whole of a fix. */
export function patchId(patch: string): string {
  const files = patch.split(/^diff --git /m).slice(1);
  const changes = files.map((file) =>
    /^Binary files /m.test(file) ? file : file.replace(/^(?:index |@@ ).*\n/gm, ''),
  );
  return fingerprint(changes.map((change) => change.replace(/\n+$/, '')).join('\0'));
}

export const patchIdsIn = (log: string): string[] => log.split('\0commit').slice(1).map(patchId);
