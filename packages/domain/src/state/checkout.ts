import { hash } from 'node:crypto';

export interface Repo {
  name: string;
  githubRepo?: string;
  fullName?: string;
  host?: string;
  path?: string;
}

export const FILE_STATUSES = ['modified', 'added', 'deleted', 'renamed', 'untracked', 'conflicted'] as const;
export type FileClass = 'inProgress' | 'leftover' | 'unattributed';
export type TreeCounts = Record<FileClass | 'inherited', number>;

/**
 * What a Pilot that watches calls knows of a file. `own`: this agent changed it last. `shared`: it may hold this agent's
 * work, with another's. `found`: it was dirty when the agent first looked, and nobody is at work on it.
 */
export const FILE_ORIGINS = ['own', 'shared', 'found', 'unknown'] as const;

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
  /** Where there is one, it decides the class. */
  origin?: (typeof FILE_ORIGINS)[number];
  /** The first run of the stretch that made an `own` file. */
  stretch?: string;
  changedBy?: string;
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
  id?: string;
  gone?: boolean;
  observedAt: number;
  branch?: string;
  head?: string;
  unpushed?: number;
  files: TrackedFile[];
  filesOmitted: number;
}

/** Files that stopped being dirty without a commit. */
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
  worked?: boolean;
  /** Only the checkout in hand has these: the others that hold the agent's work, newest first. */
  others?: OtherCheckout[];
  /** What has vanished from the others during the piece of work that `stretch` names. */
  vanishedElsewhere?: (Vanished & { repo: Repo; stretch?: string })[];
}

/** All that a status says of a checkout whose files are filed in a fact. */
export interface OtherCheckout {
  repo: Repo;
  branch?: string;
  unpushed?: number;
  observedAt: number;
  error?: string;
  /** The counts while `stretch` is open, and at any other time. */
  stretch?: string;
  during: TreeCounts;
  after: TreeCounts;
  /** The first of the files that the agent changed. */
  paths: string[];
}

const MOST_KEPT_IDS = 20_000;
/** By path. Nearly every event asks for an id, and a hash costs a third of a fold. */
const keptIds = new Map<string | undefined, { repo: Repo; id: string }>();

/** Hashed, because a path may be longer than an index entry. */
export function checkoutIdOf(repo: Repo): string {
  const { name, host, path } = repo;
  const kept = keptIds.get(path);
  if (kept && sameCheckout(kept.repo, repo)) return kept.id;
  const id = hash('sha256', JSON.stringify([host, path ?? { name }]), 'base64url').slice(0, 16);
  if (keptIds.size >= MOST_KEPT_IDS) keptIds.clear();
  keptIds.set(path, { repo: { name, host, path }, id });
  return id;
}

export const sameCheckout = (one: Repo, other: Repo): boolean =>
  one.host === other.host && one.path === other.path && (one.path !== undefined || one.name === other.name);

export const dirtyCount = (snapshot: Snapshot): number => snapshot.files.length + snapshot.filesOmitted;

/** `openStretch` names the first run of the work in hand. A file last seen before that work began is leftover. */
export function classOf(file: TrackedFile, checkout: Checkout, openStretch: string | undefined): FileClass {
  if (file.origin === 'own' && file.stretch !== undefined)
    return file.stretch === openStretch ? 'inProgress' : 'leftover';
  if (file.origin) return file.origin === 'found' ? 'leftover' : 'unattributed';
  return openStretch !== undefined && checkout.reference?.firstRunId === openStretch ? file.class : 'leftover';
}
