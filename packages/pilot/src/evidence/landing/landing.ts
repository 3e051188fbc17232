import { PATCH, PATCH_LOG, patchId, patchIdsIn, pathspecsOf } from '../git/patches.ts';
import { lines, runGit } from '../git/run-git.ts';

const LIST = ['log', '--no-show-signature', '--no-color', '--max-count=1000'];
const NAMES = ['diff', '--name-only', '-z', '--no-renames', '--ignore-submodules=none'];
const MOST_MOVES = 100;
const MOST_BUILT_ON = 20;
const MOST_COPIES = 3;

/** What one repository knows of where its commits have got to. It never fetches, and changes nothing. */
export class Landings {
  private readonly judged = new Map<string, Promise<boolean>>();

  private constructor(
    private readonly git: (...args: string[]) => Promise<string>,
    /** Full names of refs. */
    readonly trunks: string[],
  ) {}

  /** The trunks are those of `upstream` and `origin`, else of any remote. Only with no remote does a local one count. */
  static async of(dir: string, deadline: number): Promise<Landings> {
    const git = (...args: string[]): Promise<string> => runGit(dir, args, deadline);
    const remotes = lines(await git('remote'));
    const usual = remotes.filter((remote) => remote === 'upstream' || remote === 'origin');
    const homes = (usual.length > 0 ? usual : remotes).map((remote) => `refs/remotes/${remote}`);
    const names = (homes.length > 0 ? homes : ['refs/heads']).flatMap((home) =>
      ['HEAD', 'main', 'master'].map((name) => `${home}/${name}`),
    );
    const found = lines(await git('for-each-ref', '--format=%(refname) %(symref)', ...names))
      .map((line) => line.split(' '))
      .filter(([ref = '']) => names.includes(ref));
    return new Landings(git, [...new Set(found.map(([ref = '', target]) => target || ref))]);
  }

  /** By a branch's short name. */
  isTrunk(branch: string): boolean {
    return this.trunks.some((ref) => ref.replace(/^refs\/(?:heads|remotes\/[^/]+)\//, '') === branch);
  }

  /** The commits up to this one that no trunk has as they are, newest first. */
  async commitsAhead(commit: string): Promise<{ id: string; subject: string }[]> {
    const log = await this.git(...LIST, '--format=%H %s', commit, '--not', ...this.trunks, '--');
    return lines(log).map((line) => ({
      id: line.slice(0, line.indexOf(' ')),
      subject: line.slice(line.indexOf(' ') + 1),
    }));
  }

  /**
   * The commit that has taken this one's place on its branch. An amend or a rebase keeps the author and the time of
   * writing, and a squash by hand keeps the tree. Work that was thrown away has no such commit.
   */
  async rewriteOf(commit: string, branch: string): Promise<string | undefined> {
    const read = async (...range: string[]): Promise<string[][]> =>
      lines(await this.git(...LIST, '--format=%H%x00%T%x00%at %ae%x00%s', ...range, '--')).map((line) =>
        line.split('\0'),
      );
    const [[, tree, written, subject] = []] = await read('--no-walk', commit);
    const tips = lines(
      await this.git('for-each-ref', '--format=%(objectname)', `refs/heads/${branch}`, `refs/remotes/*/${branch}`),
    );
    const newer = tips.length > 0 ? await read(...tips, '--not', commit) : [];
    const alike = newer.filter((each) => each[1] === tree || each[2] === written);
    return (alike.find((each) => each[3] === subject) ?? alike[0])?.[0];
  }

  /** Whether a trunk has all the changes up to this commit, by merge, squash or rebase. */
  hasLanded(commit: string): Promise<boolean> {
    const judgement = this.judged.get(commit) ?? this.judge(commit);
    this.judged.set(commit, judgement);
    return judgement;
  }

  /** The nearest commits that were ever made on top of this one, on its branch or in this checkout. */
  async builtOn(commit: string, branch: string | undefined): Promise<string[]> {
    const tips = await this.formerTips(branch);
    const later = await this.git('rev-list', '--ancestry-path', '--reverse', ...tips, `^${commit}`, '--');
    return lines(later).slice(0, MOST_BUILT_ON);
  }

  /** Commits that a rebase or a pick has made of this one, on any branch, and that have all the changes up to it. */
  async copiesOf(commit: string, branch: string | undefined): Promise<string[]> {
    const list = (...range: string[]): Promise<string> => this.git(...LIST, '--format=%H %at %ae %s', ...range, '--');
    const own = (await list('--no-walk', commit)).trim();
    const authorship = own.slice(own.indexOf(' '));
    const anywhere = ['--branches', '--remotes', ...(await this.formerTips(branch))];
    const alike = lines(await list(`--since=@${Number.parseInt(authorship, 10)} +0000`, ...anywhere, '--not', commit))
      .flatMap((line) => (line.endsWith(authorship) ? line.slice(0, line.indexOf(' ')) : []))
      .slice(0, MOST_COPIES);
    const copies: string[] = [];
    for (const other of alike) if (await this.isOn(other, commit)) copies.push(other);
    return copies;
  }

  /** The local and remote-tracking branches that hold a commit, with their tips. */
  async branchesHolding(commit: string): Promise<{ ref: string; tip: string }[]> {
    const format = '--format=%(refname) %(objectname)';
    const listing = await this.git('for-each-ref', format, '--contains', commit, 'refs/heads', 'refs/remotes');
    return lines(listing)
      .map((line) => line.split(' '))
      .map(([ref = '', tip = '']) => ({ ref, tip }));
  }

  private async formerTips(branch: string | undefined): Promise<Set<string>> {
    const walk = ['rev-list', '--walk-reflogs', '--ignore-missing', `--max-count=${MOST_MOVES}`];
    const refs = ['HEAD', ...(branch ? [`refs/heads/${branch}`] : [])];
    return new Set((await Promise.all(refs.map((ref) => this.git(...walk, ref, '--')))).flatMap(lines));
  }

  private async judge(commit: string): Promise<boolean> {
    for (const trunk of this.trunks) if (await this.isOn(trunk, commit)) return true;
    return false;
  }

  private async isOn(trunk: string, commit: string): Promise<boolean> {
    const { git } = this;
    const ahead = lines(await git('rev-list', '--parents', commit, '--not', trunk, '--'));
    if (ahead.length === 0) return true;
    // A commit with no parent: the two may have no history in common.
    if (ahead.some((line) => !line.includes(' '))) return false;
    const base = (await git('merge-base', commit, trunk)).trim();
    const paths = (await git(...NAMES, base, commit, '--')).split('\0').filter(Boolean);
    if (paths.length === 0) return false;
    const differing = new Set((await git(...NAMES, commit, trunk, '--')).split('\0'));
    if (!paths.some((path) => differing.has(path))) return true;

    const near = pathspecsOf(paths);
    const onTrunk = new Set(
      patchIdsIn(await git(...PATCH_LOG, '--full-history', '--full-diff', `${base}..${trunk}`, '--', ...near)),
    );
    if (onTrunk.size === 0) return false;
    if (onTrunk.has(patchId(await git('diff', ...PATCH, base, commit, '--')))) return true;
    // A merge can hold changes of its own, which no single commit shows.
    if (ahead.some((line) => line.split(' ').length > 2)) return false;
    // Each of the trunk's changes answers for one commit, so that a change made, undone and made again is not missed.
    return patchIdsIn(await git(...PATCH_LOG, `${base}..${commit}`, '--')).every((id) => onTrunk.delete(id));
  }
}
