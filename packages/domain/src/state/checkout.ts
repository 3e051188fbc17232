import { hash } from 'node:crypto';

export interface Repo {
  name: string;
  githubRepo?: string;
  host?: string;
  path?: string;
}

export const FILE_STATUSES = ['modified', 'added', 'deleted', 'renamed', 'untracked', 'conflicted'] as const;
export type FileClass = 'inProgress' | 'leftover' | 'unattributed';

export interface TrackedFile {
  path: string;
  status: (typeof FILE_STATUSES)[number];
  hash?: string;
  /** The file's time by the sender's own clock. */
  stamp?: number;
  dirtySince: number;
  lastChangedAt: number;
  /** Against the checkout's `reference`; `classOf` gives the class as of now. */
  class: FileClass;
  inherited?: boolean;
  /** The run that was seen to change it last, and that run's item. */
  runId?: string;
  workKey?: string;
}

/** What the tree was like when a stretch of work began. */
export interface Reference {
  firstRunId: string;
  /** `earlier` is the last snapshot before the stretch, which shows only what has not changed. */
  kind: 'baseline' | 'earlier' | 'none';
  files: TrackedFile[];
  /** Some dirty files were not listed, so a file missing from `files` may have been dirty all the same. */
  partial?: boolean;
  head?: string;
  /** Some later snapshot of the stretch differed from it. */
  departed?: boolean;
}

export interface Snapshot {
  observedAt: number;
  branch?: string;
  head?: string;
  unpushed?: number;
  files: TrackedFile[];
  filesOmitted: number;
}

/** Files that stopped being dirty while HEAD stayed. */
export interface Vanished {
  paths: string[];
  runId?: string;
}

export interface Checkout {
  repo: Repo;
  /** The last good one. It outlives a failed probe, so that the files keep their history. */
  snapshot?: Snapshot;
  failure?: { error: string; observedAt: number };
  previous?: { dirtyFiles: number; observedAt: number };
  reference?: Reference;
  vanished?: Vanished;
}

/** Hashed, because a path may be longer than an index entry. */
export function checkoutIdOf({ name, host, path }: Repo): string {
  return hash('sha256', JSON.stringify([host, path ?? { name }]), 'base64url').slice(0, 16);
}

export const sameCheckout = (one: Repo, other: Repo): boolean =>
  one.host === other.host && one.path === other.path && (one.path !== undefined || one.name === other.name);

export const dirtyCount = (snapshot: Snapshot): number => snapshot.files.length + snapshot.filesOmitted;

/** `openStretch` names the first run of the work in hand. A file last seen before that work began is leftover. */
export function classOf(file: TrackedFile, checkout: Checkout, openStretch: string | undefined): FileClass {
  return openStretch !== undefined && checkout.reference?.firstRunId === openStretch ? file.class : 'leftover';
}
