import {
  type AgentState,
  type Checkout,
  classOf,
  conversationOf,
  counted,
  countFiles,
  dirtyCount,
  type FileClass,
  KEPT,
  type OtherCheckout,
  openStretchOf,
  otherCountsOf,
  type Snapshot,
  type TrackedFile,
  type TreeCounts,
  treeCountsOf,
} from '@muster/domain';
import { clip } from '../budget/bytes.ts';
import { fragment, nest } from '../replies/json.ts';
import type { Shape } from '../replies/rungs.ts';
import type { FileView, OtherCheckoutView, RepoView, StatusEntry } from '../replies/status.ts';
import { listed, omitted, wholeSeconds } from '../replies/values.ts';

const CLASSES: FileClass[] = ['inProgress', 'leftover', 'unattributed'];

/** Between two turns, the files of the last are not abandoned. */
function accountForLeftover(state: AgentState, checkout: Checkout, leftover: number): string {
  if (state.core.open) return `${leftover} left over from before this run`;
  const conversation = conversationOf(state);
  if (conversation === 'ended') return `${leftover} left over, and its conversation has ended`;
  if (conversation === undefined) return `${leftover} left over with no run open`;
  const [last] = state.runs.recent;
  const isOfThisConversation = (state.core.lastRunEndedAt ?? 0) > (state.core.disconnectedAt ?? 0);
  const paused = isOfThisConversation ? countFiles(checkout, last?.stretch?.firstRunId).inProgress : 0;
  const older = leftover - paused;
  return [
    paused && `${paused} from its last turn, in a conversation that is still open`,
    older && `${older} left over from before`,
  ]
    .filter(Boolean)
    .join(', ');
}

function accountFor(state: AgentState, checkout: Checkout, snapshot: Snapshot, counts: TreeCounts): string {
  const { inProgress, inherited, leftover, unattributed } = counts;
  if (snapshot.gone) return 'The checkout has been removed.';
  if (dirtyCount(snapshot) === 0) return 'Clean when observed.';
  const byOthers = snapshot.files.filter(({ changedBy, origin }) => changedBy && origin !== 'found').length;
  const unknown = unattributed - byOthers;
  const parts = [
    inProgress && `${inProgress} changed by the open run${inherited ? ` (${inherited} dirty before it too)` : ''}`,
    leftover && accountForLeftover(state, checkout, leftover),
    byOthers && `${byOthers} changed by another agent`,
    unknown &&
      `${unknown} of unknown origin${snapshot.filesOmitted ? ` (${snapshot.filesOmitted} not listed by the Pilot)` : ''}`,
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
    changedBy: file.changedBy,
    inherited: (fileClass === 'inProgress' && file.inherited) || undefined,
  };
}

/** Finds each author in stored text, which has ids, since only a reader knows whose names its caller may see. */
export const AUTHORS = /,"changedBy":("(?:[^"\\]|\\.)*")/g;

/** How many of the files in stored text each agent has changed. */
export function countAuthors(stored: string): [instanceId: string, files: number][] {
  if (!stored.includes('"changedBy"')) return [];
  const counts = new Map<string, number>();
  for (const [, id = ''] of stored.matchAll(AUTHORS)) counts.set(id, (counts.get(id) ?? 0) + 1);
  return [...counts].map(([id, files]) => [JSON.parse(id), files]);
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

const placeOf = ({ repo }: Checkout, { particulars }: Shape): Partial<RepoView> =>
  particulars ? { path: repo.path, host: repo.host } : {};

function viewOther(other: OtherCheckout, state: AgentState, { prose }: Shape): OtherCheckoutView {
  const { repo, branch, error, unpushed } = other;
  const counts = otherCountsOf(other, state);
  const observedAt = wholeSeconds(other.observedAt);
  if (!counts) return { name: repo.name, path: repo.path, error: clip(error, prose), observedAt };
  const { inProgress, leftover, unattributed } = counts;
  const dirtyFiles = inProgress + leftover + unattributed;
  return {
    name: repo.name,
    path: repo.path,
    branch,
    dirtyFiles,
    inProgress,
    leftover,
    unattributed,
    unpushed,
    observedAt,
  };
}

export function renderRepo(state: AgentState, shapes: Shape[]): string[] {
  const others = state.repo?.others ?? [];
  const conversation = conversationOf(state);
  const texts = renderCheckout(state, shapes);
  if (others.length === 0 && !conversation) return texts;
  return shapes.map((shape, index) => {
    const shown = others.slice(0, Math.max(1, shape.files)).map((other) => viewOther(other, state, shape));
    const rest = { otherCheckouts: listed(shown), otherCheckoutsOmitted: omitted(shown, others.length), conversation };
    return texts[index] + fragment<StatusEntry>(rest);
  });
}

/** A tree changes more often than any other section, so what its rungs share is serialised once. */
function renderCheckout(state: AgentState, shapes: Shape[]): string[] {
  const checkout = state.repo;
  const counts = treeCountsOf(state);
  if (checkout?.failure) {
    const { error, observedAt } = checkout.failure;
    return shapes.map((shape) =>
      fragment<StatusEntry>({
        repo: {
          error: clip(error, shape.prose),
          observedAt: wholeSeconds(observedAt),
          ...(shape.repoDetail && identityOf(checkout)),
          ...placeOf(checkout, shape),
        },
      }),
    );
  }
  if (!checkout?.snapshot || !counts) return shapes.map(() => fragment<StatusEntry>({ repo: null }));
  const { snapshot } = checkout;
  const summary = fragment<RepoView>(summaryOf(snapshot, counts));
  const note = accountFor(state, checkout, snapshot, counts);
  const detail = fragment<RepoView>(identityOf(checkout)) + fragment<RepoView>({ branch: snapshot.branch, note });
  const groups = viewGroups(checkout, snapshot.files, openStretchOf(state));
  // Most trees have few files, so some rung says all, and the richer ones repeat it.
  let whole: string | undefined;
  return shapes.map((shape) => {
    if (whole) return whole;
    const shown = interleave(groups, shape.files);
    const { path, host } = placeOf(checkout, shape);
    const list = fragment<RepoView>({
      path,
      host,
      files: listed(shown),
      filesOmitted: omitted(shown, dirtyCount(snapshot)),
    });
    const text = nest<StatusEntry>('repo', summary + (shape.repoDetail ? detail : '') + list);
    if (shape.repoDetail && shape.particulars && shape.files >= snapshot.files.length) whole = text;
    return text;
  });
}
