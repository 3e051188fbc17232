import { LIMITS } from '../limits.ts';
import { amend } from '../state/amend.ts';
import {
  type Checkout,
  dirtyCount,
  type Reference,
  type Snapshot,
  sameCheckout,
  type TrackedFile,
} from '../state/checkout.ts';
import type { Draft, Logged } from '../state/draft.ts';
import { KEPT, keptProse } from '../state/kept.ts';
import { changeRun, lastBegun, ownerOf, runIdOf, type Stretch } from '../state/run.ts';
import { repoNameOf } from '../state/work-item.ts';
import { confirmRepos } from '../work/fold-work.ts';
import { followTree } from '../work/follow-tree.ts';
import { adoptHost, findCheckout, saveCheckout } from './other-checkouts.ts';
import { byPath, hasChanged, trackFile, trackVanished } from './provenance.ts';
import type { ReportedTree } from './schema.ts';

function referenceFrom(stretch: Stretch, kind: Reference['kind'], snapshot: Snapshot | undefined): Reference {
  const partial = Boolean(snapshot?.filesOmitted);
  return { firstRunId: stretch.firstRunId, kind, files: snapshot?.files ?? [], head: snapshot?.head, partial };
}

function referenceFor({ reference, snapshot }: Checkout, stretch: Stretch | undefined): Reference | undefined {
  if (!stretch || reference?.firstRunId === stretch.firstRunId) return reference;
  return referenceFrom(stretch, snapshot ? 'earlier' : 'none', snapshot);
}

function advance(reference: Reference, was: Snapshot | undefined, now: Snapshot): Reference {
  const dirty = byPath(now.files);
  const unchanged = (file: TrackedFile): boolean =>
    hasChanged(file, dirty.get(file.path) ?? { status: 'added' }) === false;
  const same =
    now.head === reference.head && dirtyCount(now) === reference.files.length && reference.files.every(unchanged);
  // Once committed, a file holds no earlier edits, even if it is changed again.
  const committed = was?.head !== now.head && now.filesOmitted === 0;
  const files = committed ? reference.files.filter(({ path }) => dirty.has(path)) : reference.files;
  return amend(reference, { files, departed: reference.departed || !same });
}

function noteChangedPaths(draft: Draft, runId: string | undefined, files: TrackedFile[]): void {
  const run = runId === undefined ? undefined : draft.get('run', runId);
  if (!run || run.moreChangedPaths) return;
  const known = run.changedPaths ?? [];
  const paths = new Set([...known, ...files.filter((file) => file.runId === runId).map(({ path }) => path)]);
  if (paths.size === known.length) return;
  changeRun(draft, runId, () => ({
    changedPaths: [...paths].slice(0, KEPT.files),
    moreChangedPaths: paths.size > KEPT.files,
  }));
}

/** Judged against a newer run's baseline, such a snapshot would blame that run for the past. */
function isOvertaken(draft: Draft, { at, data: { runId, repo } }: Logged<ReportedTree>): boolean {
  const { runs, repo: current } = draft.state;
  if (runId === undefined || runId === lastBegun(runs.recent)?.runId) return false;
  return current !== null && sameCheckout(current.repo, repo) && at < (current.snapshot?.observedAt ?? 0);
}

/** A file's time can lag the clock by this much. */
const COARSE_CLOCK_MS = 20;
const BASE_MISSING = 'A snapshot came as a difference from one that is not in the log.';

/** The files of a snapshot that came as a difference, in the order in which they became dirty. */
function applyDifference(before: TrackedFile[], changed: TrackedFile[], removed: string[] = []): TrackedFile[] {
  const files = byPath([...before, ...changed]);
  for (const path of removed) files.delete(path);
  return [...files.values()].slice(0, LIMITS.filesPerSnapshot);
}

/** The item that a run had in hand when a file changed. A time from before the last snapshot was only copied. */
function workKeyAt(draft: Draft, runId: string, changedAt: number, was: Snapshot | undefined): string | undefined {
  const { recent } = draft.state.work;
  const items = recent.filter((item) => item.runId === runId && item.since !== undefined).reverse();
  if (items.length < 2 || changedAt < (was?.observedAt ?? 0) - COARSE_CLOCK_MS) return draft.get('run', runId)?.workKey;
  items.sort((one, other) => (one.since ?? 0) - (other.since ?? 0));
  return (items.findLast(({ since = 0 }) => since <= changedAt) ?? items[0])?.key;
}

export function observeTree(draft: Draft, event: Logged<ReportedTree>): void {
  if (event.data.snapshotId !== undefined) adoptHost(draft, event.data.repo);
  if (isOvertaken(draft, event)) return;
  const { files = [], filesOmitted = 0, branch, head, unpushed, base, gone, aside = false } = event.data;
  const checkout = findCheckout(draft, event.data.repo);
  const repo = gone ? checkout.repo : event.data.repo;
  const worked = checkout.worked || event.data.worked;
  const was = checkout.snapshot;
  const previous = was && { dirtyFiles: dirtyCount(was), observedAt: was.observedAt };
  const error = base !== undefined && base !== was?.id ? BASE_MISSING : event.data.error;
  if (error !== undefined) {
    const failure = { error: keptProse(error) || 'unknown', observedAt: event.at };
    saveCheckout(draft, amend(checkout, { repo, previous, failure, worked }), aside);
    return;
  }

  // Any other snapshot of an older run is judged against the newest run, but credits nothing to either.
  const newest = lastBegun(draft.state.runs.recent);
  const runId = newest && ownerOf(draft, event) === newest.runId ? newest.runId : undefined;
  const stretch = newest?.stretch;
  const isBaseline = event.data.baseline === true && runId !== undefined;
  const reference = referenceFor(checkout, stretch);
  const sighting = {
    at: event.at,
    before: byPath(was?.files),
    atStart: byPath(reference?.files),
    reference,
    stretchStartedAt: stretch?.startedAt,
    isBaseline,
    runId,
    stretchOf: (id: string) => draft.get('run', id)?.outline.stretch?.firstRunId,
    workKeyOf: (id: string, changedAt: number) => workKeyAt(draft, id, changedAt, was),
  };
  const listed = [...new Map(files.map((file) => [file.path, trackFile(file, sighting)])).values()];
  const tracked = base === undefined ? listed : applyDifference(was?.files ?? [], listed, event.data.removed);
  const id = event.data.snapshotId;
  const snapshot: Snapshot = { id, gone, observedAt: event.at, branch, head, unpushed, files: tracked, filesOmitted };
  const carried = reference === checkout.reference ? checkout.vanished : undefined;
  const observed: Checkout = {
    repo,
    snapshot,
    previous,
    reference:
      isBaseline && stretch
        ? referenceFrom(stretch, 'baseline', snapshot)
        : reference && advance(reference, was, snapshot),
    vanished: trackVanished(carried, was, snapshot, event.data, isBaseline ? undefined : runId),
    worked,
  };
  saveCheckout(draft, observed, aside);
  followTree(draft, event, was, observed);
  noteChangedPaths(draft, runId, tracked);
  if (aside || (runId === undefined && runIdOf(event) !== undefined)) return;
  draft.state.core.lastSnapshotPosition = event.position;
  confirmRepos(draft, repoNameOf(observed));
}

/** Files that a run changed before it named its item are credited to that item when the run ends. */
export function nameWorkOnFiles(draft: Draft, runId: string): void {
  const checkout = draft.state.repo;
  const workKey = draft.get('run', runId)?.workKey;
  const unnamed = (file: TrackedFile): boolean => file.runId === runId && file.workKey === undefined;
  if (workKey === undefined || !checkout?.snapshot?.files.some(unnamed)) return;
  const files = checkout.snapshot.files.map((file) => (unnamed(file) ? amend(file, { workKey }) : file));
  draft.state.repo = amend(checkout, { snapshot: amend(checkout.snapshot, { files }) });
}
