import {
  type AgentState,
  type Checkout,
  classOf,
  counted,
  dirtyCount,
  type FileClass,
  openStretchOf,
  type Snapshot,
  type TrackedFile,
  type TreeCounts,
  treeCountsOf,
} from '@muster/domain';
import { clip } from '../budget/bytes.ts';
import type { FileView } from '../status/reply.ts';
import type { Shape } from '../status/rungs.ts';
import { listFields, wholeSeconds } from './fragment.ts';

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

/** The classes take turns, so that a short list still shows each of them. */
function viewFiles(checkout: Checkout, files: TrackedFile[], stretch: string | undefined, most: number): FileView[] {
  const groups = CLASSES.map((each) =>
    files.filter((file) => classOf(file, checkout, stretch) === each).slice(0, most),
  );
  const turns = groups.flatMap((group) => group.map((file, turn) => ({ file, turn })));
  const chosen = new Set(turns.toSorted((one, other) => one.turn - other.turn).slice(0, most));
  return turns
    .filter((each) => chosen.has(each))
    .map(({ file }) => {
      const fileClass = classOf(file, checkout, stretch);
      return {
        path: file.path,
        class: fileClass,
        dirtySince: wholeSeconds(file.dirtySince),
        lastChangedAt: wholeSeconds(file.lastChangedAt),
        runId: file.runId,
        workItem: file.workKey,
        inherited: (fileClass === 'inProgress' && file.inherited) || undefined,
      };
    });
}

function identity({ repo, previous }: Checkout): object {
  return {
    name: repo.name,
    githubRepo: repo.githubRepo,
    previous: previous && { dirtyFiles: previous.dirtyFiles, observedAt: wholeSeconds(previous.observedAt) },
  };
}

export function renderRepo(state: AgentState, shape: Shape): object {
  const checkout = state.repo;
  const counts = treeCountsOf(state);
  if (checkout?.failure) {
    const { error, observedAt } = checkout.failure;
    return {
      repo: {
        error: clip(error, shape.prose),
        observedAt: wholeSeconds(observedAt),
        ...(shape.repoDetail && identity(checkout)),
      },
    };
  }
  if (!checkout?.snapshot || !counts) return { repo: null };
  const { snapshot } = checkout;
  const { files } = snapshot;
  const dated = files.length > 0;
  const line = {
    dirtyFiles: dirtyCount(snapshot),
    inProgress: counts.inProgress,
    leftover: counts.leftover,
    unattributed: counts.unattributed,
    inherited: counts.inherited || undefined,
    unpushed: snapshot.unpushed || undefined,
    dirtySince: dated ? wholeSeconds(Math.min(...files.map((file) => file.dirtySince))) : undefined,
    lastChangedAt: dated ? wholeSeconds(Math.max(...files.map((file) => file.lastChangedAt))) : undefined,
    observedAt: wholeSeconds(snapshot.observedAt),
  };
  if (!shape.repoDetail) return { repo: line };
  const note = accountFor(counts, snapshot, state.core.open !== undefined);
  const shown = shape.files === 0 ? [] : viewFiles(checkout, files, openStretchOf(state), shape.files);
  return {
    repo: {
      ...line,
      ...identity(checkout),
      branch: snapshot.branch,
      note,
      ...listFields('files', shown, line.dirtyFiles),
    },
  };
}
