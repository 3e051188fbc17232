import {
  type AgentState,
  type Checkout,
  classOf,
  counted,
  dirtyCount,
  type FileClass,
  KEPT,
  openStretchOf,
  type Snapshot,
  type TrackedFile,
  type TreeCounts,
  treeCountsOf,
} from '@muster/domain';
import { clip } from '../budget/bytes.ts';
import { fragment, nest } from '../replies/json.ts';
import type { Shape } from '../replies/rungs.ts';
import type { FileView, RepoView, StatusEntry } from '../replies/status.ts';
import { listed, omitted, wholeSeconds } from '../replies/values.ts';

const CLASSES: FileClass[] = ['inProgress', 'leftover', 'unattributed'];

function accountFor(counts: TreeCounts, snapshot: Snapshot, runOpen: boolean): string {
  const { inProgress, inherited, leftover, unattributed } = counts;
  if (dirtyCount(snapshot) === 0) return 'Clean when observed.';
  const parts = [
    inProgress && `${inProgress} changed by the open run${inherited ? ` (${inherited} dirty before it too)` : ''}`,
    leftover && `${leftover} left over ${runOpen ? 'from before this run' : 'with no run open'}`,
    unattributed &&
      `${unattributed} of unknown origin${snapshot.filesOmitted ? ` (${snapshot.filesOmitted} not listed by the Pilot)` : ''}`,
  ];
  return `${counted(dirtyCount(snapshot), 'dirty file')}: ${parts.filter(Boolean).join(', ')}.`;
}

function viewFile(file: TrackedFile, fileClass: FileClass): FileView {
  return {
    path: file.path,
    class: fileClass,
    dirtySince: wholeSeconds(file.dirtySince),
    lastChangedAt: wholeSeconds(file.lastChangedAt),
    runId: file.runId,
    workItem: file.workKey,
    inherited: (fileClass === 'inProgress' && file.inherited) || undefined,
  };
}

/** For each class, as many files as the richest rung could show. */
function viewGroups(checkout: Checkout, files: TrackedFile[], stretch: string | undefined): FileView[][] {
  return CLASSES.map((fileClass) =>
    files
      .filter((file) => classOf(file, checkout, stretch) === fileClass)
      .slice(0, KEPT.files)
      .map((file) => viewFile(file, fileClass)),
  );
}

/** One from each class in rotation, so that a short list still shows each of them. */
function interleave(groups: FileView[][], most: number): FileView[] {
  const taken = groups.map((): FileView[] => []);
  for (let round = 0, left = most; round < most && left > 0; round++) {
    groups.forEach((group, index) => {
      const file = group[round];
      if (file && left-- > 0) taken[index]?.push(file);
    });
  }
  return ([] as FileView[]).concat(...taken);
}

function identityOf({ repo, previous }: Checkout): Partial<RepoView> {
  return {
    name: repo.name,
    githubRepo: repo.githubRepo,
    previous: previous && { dirtyFiles: previous.dirtyFiles, observedAt: wholeSeconds(previous.observedAt) },
  };
}

function summaryOf({ files, unpushed, observedAt }: Snapshot, counts: TreeCounts): RepoView {
  const dated = files.length > 0;
  return {
    dirtyFiles: counts.inProgress + counts.leftover + counts.unattributed,
    inProgress: counts.inProgress,
    leftover: counts.leftover,
    unattributed: counts.unattributed,
    inherited: counts.inherited || undefined,
    unpushed: unpushed || undefined,
    dirtySince: dated ? wholeSeconds(Math.min(...files.map((file) => file.dirtySince))) : undefined,
    lastChangedAt: dated ? wholeSeconds(Math.max(...files.map((file) => file.lastChangedAt))) : undefined,
    observedAt: wholeSeconds(observedAt),
  };
}

/** A tree changes more often than any other section, so what its rungs share is serialised once. */
export function renderRepo(state: AgentState, shapes: Shape[]): string[] {
  const checkout = state.repo;
  const counts = treeCountsOf(state);
  if (checkout?.failure) {
    const { error, observedAt } = checkout.failure;
    return shapes.map(({ prose, repoDetail }) =>
      fragment<StatusEntry>({
        repo: {
          error: clip(error, prose),
          observedAt: wholeSeconds(observedAt),
          ...(repoDetail && identityOf(checkout)),
        },
      }),
    );
  }
  if (!checkout?.snapshot || !counts) return shapes.map(() => fragment<StatusEntry>({ repo: null }));
  const { snapshot } = checkout;
  const summary = fragment<RepoView>(summaryOf(snapshot, counts));
  const note = accountFor(counts, snapshot, state.core.open !== undefined);
  const detail = fragment<RepoView>(identityOf(checkout)) + fragment<RepoView>({ branch: snapshot.branch, note });
  const groups = viewGroups(checkout, snapshot.files, openStretchOf(state));
  return shapes.map((shape) => {
    const shown = interleave(groups, shape.files);
    const list = fragment<RepoView>({ files: listed(shown), filesOmitted: omitted(shown, dirtyCount(snapshot)) });
    return nest<StatusEntry>('repo', summary + (shape.repoDetail ? detail : '') + list);
  });
}
