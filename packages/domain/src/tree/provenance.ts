import { instantOf } from '../input/fields.ts';
import { LIMITS } from '../limits.ts';
import type { FileClass, Reference, Snapshot, TrackedFile, Vanished } from '../state/checkout.ts';
import type { ReportedFile, ReportedTree } from './schema.ts';

type Content = Pick<TrackedFile, 'status' | 'hash' | 'stamp'>;

interface Sighting {
  at: number;
  /** The files of the snapshot before this one, and of the reference, by path. */
  before: Map<string, TrackedFile>;
  atStart: Map<string, TrackedFile>;
  reference?: Reference;
  stretchStartedAt?: number;
  isBaseline: boolean;
  /** The run in which the snapshot was taken, if any. */
  runId?: string;
  stretchOf(runId: string): string | undefined;
  workKeyOf(runId: string, changedAt: number): string | undefined;
}

export const byPath = (files: TrackedFile[] = []): Map<string, TrackedFile> =>
  new Map(files.map((file) => [file.path, file]));

/** `undefined` where the two sightings have nothing to compare. */
export function hasChanged(was: Content, is: Content): boolean | undefined {
  if (was.status === 'deleted' || is.status === 'deleted') return was.status !== is.status;
  if (was.hash !== undefined && is.hash !== undefined) return was.hash !== is.hash;
  return was.stamp !== undefined && is.stamp !== undefined ? was.stamp !== is.stamp : undefined;
}

function classify(
  content: Content,
  atStart: TrackedFile | undefined,
  modifiedAt: number | undefined,
  sighting: Sighting,
): FileClass {
  const { reference, stretchStartedAt } = sighting;
  if (sighting.isBaseline || stretchStartedAt === undefined) return 'leftover';
  const changed = atStart && hasChanged(atStart, content);
  if (changed === false) return 'leftover';
  if (reference?.kind === 'baseline' && (changed || (!atStart && !reference.partial))) return 'inProgress';
  if (modifiedAt === undefined) return 'unattributed';
  return modifiedAt < stretchStartedAt ? 'leftover' : 'inProgress';
}

function lookUp(files: Map<string, TrackedFile>, { path, from }: ReportedFile): TrackedFile | undefined {
  return files.get(path) ?? (from === undefined ? undefined : files.get(from));
}

type Authorship = Pick<TrackedFile, 'origin' | 'stretch' | 'changedBy' | 'inherited' | 'runId' | 'workKey'>;

/** Whose a file is, where its Pilot says so. `unchanged` is the file as it was last seen with this content. */
function reportedAuthorship(
  { origin, runId, changedBy }: ReportedFile,
  before: TrackedFile | undefined,
  unchanged: TrackedFile | undefined,
  changedAt: number,
  isSinceBaseline: boolean,
  { stretchOf, workKeyOf }: Sighting,
): Authorship {
  // A Pilot that has no record of the file, as after an upgrade, does not refute what the log holds.
  if (origin === 'found' && !changedBy && isSinceBaseline) {
    const { origin: known, stretch, inherited, runId: author, workKey } = unchanged ?? {};
    return author === undefined ? { origin: 'unknown' } : { origin: known, stretch, inherited, runId: author, workKey };
  }
  if (origin === 'found' && !changedBy) return { origin, runId: unchanged?.runId, workKey: unchanged?.workKey };
  if (origin !== 'own' || runId === undefined) return { origin, changedBy };
  const stretch = stretchOf(runId);
  const same = unchanged?.runId === runId ? unchanged : undefined;
  const inherited = same ? same.inherited : before && (before.stretch !== stretch || before.inherited);
  return {
    origin,
    runId,
    stretch,
    workKey: same ? same.workKey : workKeyOf(runId, changedAt),
    inherited: inherited || undefined,
  };
}

/** Joins a file of a new snapshot to its history, and says whose it is on the evidence. */
export function trackFile(file: ReportedFile, sighting: Sighting): TrackedFile {
  const sentTime = file.stamp ?? file.modifiedAt;
  const content = {
    status: file.status,
    hash: file.hash,
    stamp: sentTime === undefined ? undefined : instantOf(sentTime),
  };
  const corrected =
    file.stamp === undefined || file.modifiedAt === undefined ? content.stamp : instantOf(file.modifiedAt);
  const modifiedAt = corrected === undefined ? undefined : Math.min(corrected, sighting.at);
  const atStart = lookUp(sighting.atStart, file);
  const before = lookUp(sighting.before, file);
  const fileClass = classify(content, atStart, modifiedAt, sighting);

  // A file that is back as it was, after a stash or an undone edit, gets its old history back.
  const restored = atStart && hasChanged(atStart, content) === false ? atStart : undefined;
  const unchanged = before && hasChanged(before, content) !== true ? before : restored;
  const changedAt = modifiedAt ?? sighting.at;
  const runId = fileClass === 'inProgress' ? sighting.runId : undefined;
  const author = unchanged ?? { runId, workKey: runId && sighting.workKeyOf(runId, changedAt) };
  const isSinceBaseline = fileClass === 'inProgress' && sighting.reference?.kind === 'baseline';
  const inherited = isSinceBaseline && atStart !== undefined;
  const sameTime = unchanged && unchanged.stamp === content.stamp;
  const lastChangedAt = sameTime ? unchanged.lastChangedAt : (modifiedAt ?? unchanged?.lastChangedAt ?? sighting.at);
  return {
    path: file.path,
    status: content.status,
    hash: content.hash,
    stamp: content.stamp,
    dirtySince: Math.min((before ?? restored)?.dirtySince ?? lastChangedAt, lastChangedAt),
    lastChangedAt,
    class: fileClass,
    ...(file.origin
      ? reportedAuthorship(file, before, unchanged, changedAt, isSinceBaseline, sighting)
      : { inherited: inherited || undefined, runId: author.runId, workKey: author.workKey }),
  };
}

/** A file that a look found while the agent was away. What has changed is nobody's, unless `mayBeOwn`. */
export function trackUnwitnessed(
  file: ReportedFile,
  known: Map<string, TrackedFile>,
  at: number,
  mayBeOwn: boolean,
): TrackedFile {
  const { path, status, hash, modifiedAt } = file;
  const content = { status, hash, stamp: modifiedAt === undefined ? undefined : instantOf(modifiedAt) };
  const before = lookUp(known, file);
  if (before && !hasChanged(before, content)) return { ...before, path, status };
  const lastChangedAt = Math.min(content.stamp ?? at, at);
  const holdsOwn = mayBeOwn || before?.runId !== undefined || before?.origin === 'shared';
  return {
    path,
    ...content,
    dirtySince: Math.min(before?.dirtySince ?? at, lastChangedAt),
    lastChangedAt,
    class: 'unattributed',
    origin: holdsOwn ? 'shared' : 'unknown',
  };
}

/** A file that stops being dirty while HEAD stays, or that is in no new commit, was stashed or discarded. It is forgotten once it is back. */
export function trackVanished(
  known: Vanished | undefined,
  was: Snapshot | undefined,
  now: Snapshot,
  { files: reported = [], discarded = [] }: ReportedTree,
  runId: string | undefined,
): Vanished | undefined {
  const headStayed = was?.head !== undefined && was.head === now.head && now.filesOmitted === 0;
  if (!known && !(was?.files.length && (headStayed || discarded.length > 0))) return undefined;
  const present = new Set<string | undefined>();
  for (const { path } of now.files) present.add(path);
  for (const { from } of reported) present.add(from);
  const uncommitted = new Set(discarded);
  const missing = (was?.files ?? []).filter(({ path }) => (headStayed || uncommitted.has(path)) && !present.has(path));
  // An untracked file that is moved shows no rename, only its content under another name.
  const contents = new Set(missing.length > 0 ? now.files.map(({ hash }) => hash) : []);
  const gone = missing.filter(({ hash }) => hash === undefined || !contents.has(hash));
  const stillGone = known?.paths.filter((path) => !present.has(path)) ?? [];
  const paths = [...gone.map(({ path }) => path), ...stillGone].slice(0, LIMITS.filesPerSnapshot);
  return paths.length === 0 ? undefined : { paths, runId: gone.length > 0 ? runId : known?.runId };
}
