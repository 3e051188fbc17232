import { existsSync, lstatSync } from 'node:fs';
import { basename } from 'node:path';
import { cleanProse, LIMITS } from '@muster/domain';
import type { SpoolAgent } from '../delivery/parcels.ts';
import { findCheckout } from '../evidence/git/checkout.ts';
import { departuresSince } from '../evidence/git/departures.ts';
import { pathOnDisk } from '../evidence/git/file-names.ts';
import { readGitTimes, remotesMovedAt } from '../evidence/git/git-times.ts';
import { type Look, probeTree, type TreeSnapshot } from '../evidence/git/probe.ts';
import { lastingHostName } from '../state/host.ts';
import { seatOfSession } from '../state/origins.ts';
import { attempt } from '../system/attempt.ts';
import { describeFile, noteSight, settleCalls, type WatchedCall, type Writer } from './authorship.ts';
import { agentFileOf, hashCacheOf, type Ledger, lastSentOf, ledgerOf, type Watcher } from './ledger.ts';

/** What a look adds to the ledger, beside what it sees. */
export interface Errand {
  /** Calls that begin after the look, and calls that ended before it. */
  starting?: WatchedCall;
  ended?: WatchedCall;
  /** The agent's calls are not seen. `run` stands for them while it has one open. */
  unwatched?: boolean;
  run?: WatchedCall;
  /** The branches that the call is known to have pushed. */
  pushed?: string[];
  /** The checkout is reported only if it turns out to hold the agent's work. */
  onlyIfInvolved?: boolean;
}

export interface Post {
  dataDir: string;
  agent: SpoolAgent;
  serverKey: string;
  /** For git; ten seconds from each look by default. */
  deadline?: number;
  /** Whether the server has stored a snapshot. No answer where it cannot be asked. */
  holds?(snapshotId: string): Promise<boolean | undefined>;
}

/** A file's time is that of the kernel's last tick. */
export const FILE_CLOCK_LAG_MS = 12;

const HOUR_MS = 3_600_000;
const ALLOWANCE_MS = 10_000;
const REMEMBERED_PUSHES = 20;

/** A client that is killed never ends its call, nor a script its run. */
function isLive({ startedAt, wholeRun }: WatchedCall): boolean {
  if (!wholeRun?.pid) return Date.now() - startedAt < (wholeRun ? 24 : 1) * HOUR_MS;
  try {
    return process.kill(wholeRun.pid, 0);
  } catch {
    return false;
  }
}

const changeTime = (checkout: string, path: string): number | undefined =>
  attempt(() => lstatSync(pathOnDisk(checkout, path)).ctimeMs);

export const holdsWork = ({ files = [], unpushed, worked, error }: TreeSnapshot): boolean =>
  files.some(({ origin }) => origin === 'own' || origin === 'shared' || (worked && !origin)) ||
  Boolean(worked && (unpushed || error));

/** Looks at checkouts for one agent, and keeps their ledgers. */
export class Lookout {
  private readonly host: string;

  constructor(private readonly post: Post) {
    this.host = lastingHostName(post.dataDir);
  }

  /** A file of this agent's own, in the data folder. */
  fileNamed(name: string): string {
    return agentFileOf(this.post.dataDir, this.post, name);
  }

  /** Never throws: where no record can be kept, the tree is unknown. */
  async look(checkout: string, errand: Errand = {}): Promise<Look & { wanted: boolean }> {
    const { dataDir, holds, deadline = Date.now() + ALLOWANCE_MS } = this.post;
    const sent = lastSentOf(dataDir, this.post, checkout);
    const ledger = ledgerOf(dataDir, checkout);
    const askedAt = Date.now();
    try {
      const last = sent.read();
      const snapshotId = last?.snapshot.snapshotId;
      const [seen, held] = await Promise.all([
        this.probe(checkout, ledger.read(), errand, deadline),
        snapshotId ? holds?.(snapshotId) : undefined,
      ]);
      const look = await ledger.change((known) => this.record(known, seen, askedAt, errand, last?.snapshot.head));
      Object.assign(look.snapshot, await departuresSince(checkout, last, look.snapshot, deadline));
      return { ...look, sent, onServer: snapshotId && held !== undefined ? { snapshotId, held } : undefined };
    } catch (failure) {
      const error = cleanProse(
        `No record of the checkout can be kept: ${(failure as Error).message}`,
        LIMITS.proseChars,
      );
      const repo = { name: basename(checkout) || checkout, host: this.host, path: checkout };
      return { snapshot: { repo, error }, probedAt: askedAt, sent, wanted: !errand.onlyIfInvolved };
    }
  }

  /** Notes that a call has begun, and starts no git. */
  async watch(checkout: string, call: WatchedCall): Promise<void> {
    await ledgerOf(this.post.dataDir, checkout).change((known) => putCall(known, call));
  }

  /** Notes that calls are over, which were never seen to end. */
  async cut(checkout: string, ids: string[]): Promise<void> {
    await ledgerOf(this.post.dataDir, checkout).change(({ calls }) => {
      for (const call of calls) if (ids.includes(call.id)) call.endedAt ??= Date.now();
    });
  }

  private async probe(
    checkout: string,
    { tree, pushed = {} }: Ledger,
    errand: Errand,
    deadline: number,
  ): Promise<TreeSnapshot> {
    // A removed worktree may leave its folder, which then belongs to the checkout around it.
    if (tree && (!existsSync(checkout) || findCheckout(checkout) !== checkout))
      return { repo: tree.repo, gone: true, files: [] };
    return probeTree(checkout, {
      cacheFile: hashCacheOf(this.post.dataDir, checkout),
      host: this.host,
      deadline,
      pushed: [...Object.values(pushed), ...(errand.pushed ?? []).map((branch) => `refs/heads/${branch}`)],
    });
  }

  private record(
    ledger: Ledger,
    seen: TreeSnapshot,
    askedAt: number,
    errand: Errand,
    lastHead: string | undefined,
  ): Omit<Look, 'sent'> & { wanted: boolean } {
    const { starting, ended, run } = errand;
    ledger.calls = ledger.calls.filter(isLive);
    if (ended) putCall(ledger, { ...ended, endedAt: askedAt });
    if (run) putCall(ledger, run);
    if (seen.error === undefined) takeIn(ledger, seen, askedAt, errand.pushed);
    const now = Date.now();
    const whole = ledger.calls.find(({ id, wholeRun }) => wholeRun && id === (run ?? ended)?.id);
    if (whole && hasChanged(ledger, whole)) this.noteChange(ledger, whole.agent, now);
    const mayHaveMovedHead =
      errand.unwatched || ledger.calls.some(({ agent, stirred }) => stirred && agent === this.post.agent.instanceId);
    if (whole) whole.stirred = undefined;
    for (const agent of settleCalls(ledger)) this.noteChange(ledger, agent, now);
    if (starting) putCall(ledger, starting);

    const watcher = this.watcherOf(ledger);
    if (seen.error === undefined) watcher.firstLookAt ||= ledger.lookedAt ?? now;
    const reader = {
      agent: watcher.agent.instanceId,
      firstLookAt: watcher.firstLookAt,
      unwatchedSince: errand.unwatched ? (whole?.startedAt ?? now) : undefined,
      isAtWork: this.whoIsAtWork(ledger),
    };
    const files = ledger.files.map((file) => describeFile(file, reader));
    const tree = seen.error === undefined && ledger.tree ? { ...ledger.tree, files } : seen;
    const headMoved = lastHead !== undefined && tree.head !== undefined && tree.head !== lastHead;
    const snapshot = {
      ...tree,
      ...(watcher.changedAt !== undefined && { worked: true }),
      ...(headMoved && !mayHaveMovedHead && { unclaimed: true }),
    };
    const wanted = !errand.onlyIfInvolved || watcher.reported || snapshot.worked || holdsWork(snapshot);
    if (wanted) watcher.reported = true;
    const { changedAt, remotesAt } = watcher;
    if (seen.error === undefined) watcher.remotesAt = remotesMovedAt(ledger.path, tree.branch);
    const remotesMoved = remotesAt !== undefined && remotesAt !== watcher.remotesAt;
    return { snapshot, probedAt: now, changedAt, remotesMoved, wanted };
  }

  private watcherOf({ watchers }: Ledger): Watcher {
    const { agent, serverKey } = this.post;
    const known = watchers.find((each) => each.agent.instanceId === agent.instanceId && each.serverKey === serverKey);
    const watcher = known ?? { agent, serverKey, firstLookAt: 0 };
    if (!known) watchers.push(watcher);
    return watcher;
  }

  private noteChange(ledger: Ledger, agent: string, now: number): void {
    const isOwn = agent === this.post.agent.instanceId;
    const watcher = isOwn ? this.watcherOf(ledger) : ledger.watchers.find((each) => each.agent.instanceId === agent);
    if (watcher) watcher.changedAt = now;
  }

  /** A conversation between two turns is still at work on its files. */
  private whoIsAtWork({ calls }: Ledger): (writer: Writer) => boolean {
    const answers = new Map(calls.map(({ session }) => [session, true]));
    return ({ session }) => {
      if (!answers.has(session)) {
        const seat = seatOfSession(this.post.dataDir, session);
        answers.set(session, seat !== undefined && !seat.conversation.ended);
      }
      return answers.get(session) === true;
    };
  }
}

function putCall({ calls }: Ledger, call: WatchedCall): void {
  const known = calls.find(({ id }) => id === call.id);
  if (known) Object.assign(known, call, { bringsIn: known.bringsIn || call.bringsIn });
  else calls.push(call);
}

function takeIn(ledger: Ledger, { files = [], ...tree }: TreeSnapshot, at: number, pushed: string[] = []): void {
  const { path, lookedAt } = ledger;
  // Another hook has looked since. A time in the future only shows that the clock was set back.
  if (lookedAt !== undefined && at < lookedAt && lookedAt <= Date.now()) return;
  const { headMovedAt, mergedAt } = readGitTimes(path);
  const isFresh = lookedAt === undefined && !tree.unpushed;
  noteSight(ledger, {
    at,
    files,
    changedAt: (file) => changeTime(path, file),
    headMovedAt: isFresh || headMovedAt < (lookedAt ?? 0) - FILE_CLOCK_LAG_MS ? 0 : headMovedAt,
    // Adding a worktree resets it.
    mergedAt: lookedAt === undefined ? 0 : mergedAt,
  });
  ledger.tree = tree;
  if (tree.gone) ledger.departed = [];
  if (tree.branch && tree.head && pushed.includes(tree.branch)) {
    const others = Object.entries(ledger.pushed ?? {}).slice(1 - REMEMBERED_PUSHES);
    ledger.pushed = Object.fromEntries([...others, [tree.branch, tree.head]]);
  }
}

/** Whether a run whose calls are not seen has changed the checkout, by this look. */
function hasChanged({ files, lookedAt }: Ledger, run: WatchedCall): boolean {
  return (
    run.stirred === true ||
    files.some(({ seenAt, suspects }) => seenAt === lookedAt && suspects?.length === 1 && suspects[0]?.id === run.id)
  );
}
