import { type Checkout, commitsLacking, isEvident, type Moment, type Tree } from '../oracle/facts.ts';
import { describeFile, judgeChangedBy, judgeClass, judgeFileItem, ownChange, type Sighting } from './authorship.ts';
import type { Hearing } from './hearing.ts';
import { type CheckoutShown, type FileShown, names } from './replies.ts';
import { bestOf, type Verdict, verdictOf } from './tally.ts';

const CLASSES = ['inProgress', 'leftover', 'unattributed'] as const;

/** A checkout at one of the moments that an entry may speak of. */
interface View {
  moment: Moment;
  /** None, if the checkout was gone. */
  tree?: Tree;
  files: Map<string, Sighting>;
}

function viewsOf({ truth, seat }: Hearing, checkout: Checkout): View[] {
  const moments = truth.history.sinceLastLook(seat, checkout);
  const made = Math.max(
    0,
    moments.findIndex(({ trees }) => trees.has(checkout)),
  );
  return moments.slice(made).map((moment) => {
    const tree = moment.trees.get(checkout);
    return {
      moment,
      tree,
      files: new Map([...(tree?.dirty ?? [])].map(([path, file]) => [path, { seat, checkout, file, moment }])),
    };
  });
}

/** By its path. Where there is none, by its repository and branch, which no two checkouts share. */
function identify(hearing: Hearing, { path, name = '', branch }: CheckoutShown): Checkout | undefined {
  const { truth, seat } = hearing;
  if (path !== undefined) return truth.checkouts.find((checkout) => checkout.path === path);
  const hadBranch = (checkout: Checkout): boolean =>
    truth.history.moments.some(({ trees }) => trees.get(checkout)?.branch === branch);
  return truth.checkouts.find((checkout) => names(name, checkout.repo) && hadBranch(checkout)) ?? seat.home;
}

function judgeFile({ note, tally }: Hearing, checkout: Checkout, views: View[], shown: FileShown): void {
  const about = `${checkout.name}/${shown.path}`;
  const sightings = views.flatMap(({ files }) => files.get(shown.path) ?? []);
  const truth = describeFile(sightings.at(-1)?.file);
  note({ kind: 'file.listed', about, said: 'that it is dirty', verdict: verdictOf(sightings.length > 0), truth });
  if (!sightings[0]) return;
  const judge = (
    kind: string,
    said: string | undefined,
    rule: (said: string, sighting: Sighting) => Verdict,
  ): Verdict | undefined => {
    if (said === undefined) return undefined;
    const verdict = bestOf(sightings.map((sighting) => rule(said, sighting)));
    note({ kind, about, said, verdict, truth });
    return verdict;
  };
  const verdict = judge('file.class', shown.class, judgeClass);
  judge('file.item', shown.workItem, judgeFileItem);
  judge('file.changedBy', shown.changedBy, judgeChangedBy);
  const own = ownChange(sightings[0]);
  if (own) tally.noteOwnChange(own, verdict === 'unknown');
}

/** What was dirty at every moment, so that no look could have missed it. */
function alwaysDirty(views: View[]): [string, Sighting][] {
  return [...(views[0]?.files ?? [])].filter(([path]) => views.every(({ files }) => files.has(path)));
}

/** A count of a class is true unless it takes in a file that cannot be of that class. */
function judgeCount(said: number, fileClass: string, { files }: View): Verdict {
  const verdicts = [...files.values()].map((sighting) => judgeClass(fileClass, sighting));
  const upTo = (...fair: Verdict[]): boolean => said <= verdicts.filter((verdict) => fair.includes(verdict)).length;
  if (upTo('true')) return 'true';
  if (upTo('true', 'unknown')) return 'unknown';
  return upTo('true', 'unknowable') ? 'unknowable' : 'false';
}

function unpushedAt({ truth }: Hearing, checkout: Checkout, { moment }: View): { least: number; most: number } {
  const commits = commitsLacking(moment, checkout, 'anywhere');
  return { least: commits.filter((commit) => !truth.history.copies.has(commit)).length, most: commits.length };
}

/** Where only counts are given, as many own files are unknown as the others' cannot account for. */
function noteUnlistedOwnFiles({ tally }: Hearing, views: View[], unattributed: number): void {
  const others = Math.max(...views.map(({ files }) => [...files.values()].filter((each) => !ownChange(each)).length));
  const own = alwaysDirty(views).flatMap(([, sighting]) => ownChange(sighting) ?? []);
  for (const [index, change] of own.entries()) tally.noteOwnChange(change, index < unattributed - others);
}

function judgeCheckout(hearing: Hearing, checkout: Checkout, shown: CheckoutShown): void {
  const { note, tally } = hearing;
  const views = viewsOf(hearing, checkout);
  const newest = views.at(-1) as View;
  const about = checkout.name;
  if (shown.error !== undefined || shown.dirtyFiles === undefined) {
    note({ kind: 'tree.dirtyFiles', about, said: shown.error, verdict: 'unknown', truth: '' });
    for (const own of alwaysDirty(views).flatMap(([, sighting]) => ownChange(sighting) ?? []))
      tally.noteOwnChange(own, true);
    return;
  }
  const judge = (kind: string, said: unknown, truth: string, rule: (view: View) => Verdict): void => {
    if (said !== undefined) note({ kind, about, said, verdict: bestOf(views.map(rule)), truth });
  };
  const { name, branch, dirtyFiles, unpushed = 0 } = shown;
  const listing =
    [...newest.files].map(([path, { file }]) => `${path}: ${describeFile(file)}`).join('; ') || 'it is clean';
  judge('repo.name', name, `it is of ${checkout.repo}`, () => verdictOf(names(name ?? '', checkout.repo)));
  judge('repo.branch', branch, `it is on ${newest.tree?.branch}`, ({ tree }) =>
    verdictOf(!tree || tree.branch === branch),
  );
  judge('tree.dirtyFiles', dirtyFiles, listing, ({ files }) => verdictOf(files.size === dirtyFiles));
  for (const fileClass of CLASSES) {
    const count = shown[fileClass];
    // A count of none claims no file, and could never be false.
    if (count) judge(`tree.${fileClass}`, count, listing, (view) => judgeCount(count, fileClass, view));
  }
  judge('tree.unpushed', unpushed, `${unpushedAt(hearing, checkout, newest).most} are on no remote`, (view) => {
    const { least, most } = unpushedAt(hearing, checkout, view);
    return verdictOf(unpushed >= least && unpushed <= most);
  });
  for (const file of shown.files ?? []) judgeFile(hearing, checkout, views, file);
  if (!shown.files) noteUnlistedOwnFiles(hearing, views, shown.unattributed ?? 0);
}

function judgeMissingFiles(hearing: Hearing, checkout: Checkout, shown: CheckoutShown): void {
  if (shown.dirtyFiles === undefined || shown.filesOmitted) return;
  for (const [path, { file }] of alwaysDirty(viewsOf(hearing, checkout))) {
    if (shown.files?.some((listed) => listed.path === path)) continue;
    hearing.note({
      kind: 'file.missing',
      about: `${checkout.name}/${path}`,
      said: 'that it is clean',
      verdict: 'false',
      truth: describeFile(file),
    });
  }
}

export function judgeCheckouts(hearing: Hearing): void {
  const { seat, entry, note, tally } = hearing;
  const { repo, otherCheckouts = [] } = entry;
  const main = repo ? identify(hearing, repo) : undefined;
  const places = [...seat.places].map(({ name }) => name).join(' or ');
  const verdict = repo ? verdictOf(main && seat.places.has(main)) : 'unknown';
  if (repo || seat.looks.size > 0)
    note({ kind: 'repo.path', said: main?.name ?? repo?.path, verdict, truth: `it works in ${places}` });
  if (repo && main) {
    judgeCheckout(hearing, main, repo);
    judgeMissingFiles(hearing, main, repo);
  }

  const shown = new Set([main]);
  for (const other of otherCheckouts) {
    const checkout = identify(hearing, other);
    const holds = checkout && seat.visited.has(checkout) && !shown.has(checkout);
    note({
      kind: 'checkout.listed',
      about: checkout?.name ?? other.path,
      said: 'that it holds its work',
      verdict: verdictOf(holds),
      truth: 'the agent has not been there, or it is shown twice',
    });
    shown.add(checkout);
    if (checkout) judgeCheckout(hearing, checkout, other);
  }

  for (const checkout of [...seat.looks.keys()].filter((each) => !shown.has(each))) {
    const views = viewsOf(hearing, checkout);
    for (const [path, sighting] of alwaysDirty(views)) {
      const own = ownChange(sighting);
      if (!own || !isEvident(own) || views.some(({ files }) => files.get(path)?.file.changes.at(-1) !== own)) continue;
      if (!repo) tally.noteOwnChange(own, true);
      const truth = `${path} is dirty there, and ${describeFile(sighting.file)}`;
      note({
        kind: 'checkout.missing',
        about: checkout.name,
        said: 'nothing of it',
        verdict: repo ? 'false' : 'unknown',
        truth,
      });
      break;
    }
  }
}
