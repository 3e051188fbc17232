import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { PilotData } from '@muster/domain';
import type { Visit } from '../delivery/visits.ts';
import { runGit } from '../evidence/git/run-git.ts';
import { Landings } from '../evidence/landing/landing.ts';
import { readText, writeWhole } from '../system/files.ts';
import { fingerprint } from '../system/fingerprint.ts';
import { readJson } from '../system/json-file.ts';
import type { Forge } from './forge.ts';
import { type Head, type JudgedTip, judgeTips, type Tip, withPullRequest } from './tips.ts';

type Observation = PilotData<'delivery.observed'>;

/** How a checkout stands now. Empty where git could not say. */
export type Standing = Omit<Observation, 'runId' | 'repo' | 'tips'>;

/** A repository as one look finds it. `refs` is a digest of its branches. */
export interface Repository {
  dir: string;
  refs: string;
  landings: Landings;
}

export async function readRepository(dir: string, deadline: number): Promise<Repository> {
  const [refs, landings] = await Promise.all([
    runGit(dir, ['for-each-ref', 'refs/heads', 'refs/remotes'], deadline),
    Landings.of(dir, deadline),
  ]);
  return { dir, refs: fingerprint(refs), landings };
}

/** What the server has been told of one agent's work in one checkout. It is kept so that only changes are sent. */
interface Sent {
  tips: JudgedTip[];
  /** Of the refs and heads that the tips were judged on. */
  stamp?: string;
  askedAt?: number;
  /** The visit after which the checkout's own state was last sent. */
  seenAt?: number;
  /** A digest of that state. */
  state?: string;
  gone?: boolean;
  unpushed?: number;
  /** The files that have stayed as they were ever since that visit. Only these can be the agent's alone. */
  held?: string[];
}

const MINUTE = 60_000;
const ASK_AGAIN_MS = 15 * MINUTE;
/** An answer that has not changed is sent again this often, so that its age stays true. */
const REFRESH_MS = 60 * MINUTE;
const MOST_TIPS = 120;
/** With its commits a tip can take 5 KB, and an event must fit a request. */
const TIPS_PER_EVENT = 40;
/** The agent's snapshots may have overruled what was said of its newest heads. */
const REPEATED_TIPS = 5;
const GONE_WITH_ITS_REPOSITORY = 'Its repository is gone from this machine.';

export const reviewsFolder = (dataDir: string, instanceId: string): string =>
  join(dataDir, 'reviews', fingerprint(instanceId));

/** One look at one agent's work in one checkout. */
export class Review {
  private readonly file: string;
  private readonly sent: Sent;

  /** There is no `repository` where git cannot read one. */
  constructor(
    dataDir: string,
    instanceId: string,
    private readonly visit: Visit,
    private readonly repository: Repository | undefined,
    private readonly send: (observation: Observation) => void,
  ) {
    this.file = join(reviewsFolder(dataDir, instanceId), `${fingerprint(visit.path)}.json`);
    this.sent = readSent(this.file);
  }

  /** The commits that have landed, by git's evidence or the forge's. */
  get landed(): string[] {
    return this.sent.tips.flatMap(({ tip }) => (tip.stage === 'landed' ? tip.head : []));
  }

  /**
   * Sends what git shows, and says whether `standing` went. Unless `eager`, it goes only if it bears on the agent's own
   * work, so that a person at work in the checkout does not fill the log. `isCurrent` says that the agent has sent no
   * snapshot since it was read.
   */
  async askGit(standing: Standing, eager: boolean, isCurrent: () => boolean): Promise<boolean> {
    const { sent, visit } = this;
    const { gone, files, filesOmitted, head, branch, unpushed, committed = [] } = standing;
    const isFirst = sent.seenAt !== visit.seenAt;
    const dirty = new Set(files?.map(({ path, hash, modifiedAt }) => `${hash ?? modifiedAt} ${path}`));
    const held = isFirst ? [...dirty] : sent.held?.filter((file) => dirty.has(file));
    const state = fingerprint(JSON.stringify([gone, [...dirty], filesOmitted, head, branch, unpushed]));
    const bearsOnWork =
      gone !== sent.gone || held?.length !== sent.held?.length || (unpushed ?? 0) < (sent.unpushed ?? 0);
    const moved = Boolean(gone || files) && (isFirst || bearsOnWork || (eager && state !== sent.state));
    // Files that are no longer dirty may have been committed by hand.
    const byHand = moved && head ? [...committed, { head }].map((commit) => ({ head: commit.head, branch })) : [];
    const tips = await this.judge([...this.heads(), ...byHand]);
    const tells = moved && isCurrent();
    if (tells) Object.assign(sent, { seenAt: visit.seenAt, state, gone, unpushed, held });
    this.tell(tips, tells ? standing : undefined);
    return tells;
  }

  /** For a hook, which has just sent its snapshot. What git has no time for is left to the next look. */
  async askGitInHaste(): Promise<void> {
    const tips = (await this.judge(this.heads())).filter(({ failed }) => !failed);
    this.tell(tips, {});
  }

  /** Sends what the forge adds. Unless `eager`, a branch with no open pull request is not asked about at every look. */
  async askForge(forge: Forge, eager: boolean): Promise<void> {
    if (!this.repository) return;
    const { dir, landings } = this.repository;
    const now = Date.now();
    const due = eager || Math.abs(now - (this.sent.askedAt ?? 0)) > ASK_AGAIN_MS;
    const tips: JudgedTip[] = [];
    for (const judged of this.sent.tips) {
      const { pushedAs, tip } = judged;
      const candidates = pushedAs && (due || tip.pr?.state === 'open') && (await forge.pullRequests(dir, pushedAs));
      const found = candidates ? stamped(withPullRequest(judged, candidates, landings), tip, now) : tip;
      const settled = candidates && found.stage === 'landed' && found.pr?.state !== 'open';
      tips.push({ ...judged, tip: found, ...(settled && { pushedAs: undefined }) });
    }
    if (due && !forge.trouble) this.sent.askedAt = now;
    this.tell(tips);
  }

  private heads(): Head[] {
    return [...this.sent.tips.map(({ tip }) => tip), ...this.visit.heads];
  }

  /** Nothing is judged twice on the same refs, and nothing that has landed is judged again. */
  private async judge(seen: Head[]): Promise<JudgedTip[]> {
    const { sent, repository, visit } = this;
    const heads = [...new Map(seen.map(({ head, branch }) => [head, { head, branch }])).values()].slice(-MOST_TIPS);
    const known = new Map(sent.tips.map((judged) => [judged.tip.head, judged]));
    const open = heads.filter(({ head }) => known.get(head)?.tip.stage !== 'landed');
    const stamp = fingerprint(JSON.stringify([open, repository?.refs]));
    if (open.length === 0 || stamp === sent.stamp) return sent.tips;
    const last = heads.at(-1);
    const detached = !last?.branch && existsSync(visit.path) ? last?.head : undefined;
    const fresh = repository ? await judgeTips(repository.landings, open, detached) : this.withoutGit(open, known);
    for (const judged of fresh) known.set(judged.tip.head, keepingForge(judged, known.get(judged.tip.head)));
    Object.assign(sent, { stamp: fresh.some(({ failed }) => failed) ? undefined : stamp, askedAt: undefined });
    return heads.flatMap(({ head }) => known.get(head) ?? []);
  }

  /** What was pushed outlives a clone, and what was only committed may not have. */
  private withoutGit(heads: Head[], known: Map<string, JudgedTip>): JudgedTip[] {
    if (existsSync(this.visit.gitFolder ?? this.visit.path)) return [];
    return heads
      .filter(({ head }) => known.get(head)?.tip.stage === 'committed')
      .map((seen) => ({ tip: { ...seen, stage: 'unknown', reason: GONE_WITH_ITS_REPOSITORY }, carriers: [] }));
  }

  private tell(tips: JudgedTip[], standing?: Standing): void {
    const { repo } = this.visit;
    const before = new Set(
      (standing ? this.sent.tips.slice(0, -REPEATED_TIPS) : this.sent.tips).map(({ tip }) => JSON.stringify(tip)),
    );
    const changed = tips.map(({ tip }) => tip).filter((tip) => !before.has(JSON.stringify(tip)));
    if (standing) this.send({ repo, ...standing, tips: changed.splice(-TIPS_PER_EVENT) });
    while (changed.length > 0) this.send({ repo, tips: changed.splice(-TIPS_PER_EVENT) });
    this.sent.tips = tips;
    const text = JSON.stringify(this.sent);
    if (text !== readText(this.file)) writeWhole(this.file, text);
  }
}

/** What the forge said of a tip stands until it says otherwise, and so does git's last verdict where git now fails. */
function keepingForge(judged: JudgedTip, before: JudgedTip | undefined): JudgedTip {
  if (judged.failed && before) return before;
  const pr = before?.tip.pr;
  if (!pr) return judged;
  const stage = judged.tip.stage === 'landed' ? 'landed' : 'pushed';
  return { ...judged, pushedAs: before.pushedAs, tip: { ...judged.tip, stage, reason: undefined, pr } };
}

function stamped(tip: Tip, before: Tip, now: number): Tip {
  if (!tip.pr || tip === before) return tip;
  const { observedAt = '', ...last } = before.pr ?? {};
  const fresh =
    JSON.stringify(last) === JSON.stringify(tip.pr) &&
    (tip.pr.state !== 'open' || now - Date.parse(observedAt) < REFRESH_MS);
  return { ...tip, pr: { ...tip.pr, observedAt: fresh ? observedAt : new Date(now).toISOString() } };
}

/** A file that is lost or damaged only has everything sent again. */
const readSent = (file: string): Sent => ({ tips: [], ...readJson<Sent>(file) });
