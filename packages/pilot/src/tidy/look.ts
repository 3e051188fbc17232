import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { hashCacheOf, lastSentOf, ledgerOf } from '../checkouts/ledger.ts';
import type { Server } from '../delivery/locate.ts';
import { Spool, UNADDRESSED } from '../delivery/spool.ts';
import { listVisitors, readVisitor, type Visit, type Visitor, visitorFile } from '../delivery/visits.ts';
import { departuresSince } from '../evidence/git/departures.ts';
import { probeTree } from '../evidence/git/probe.ts';
import { destinationOf, readConnections } from '../state/connections.ts';
import { fingerprint } from '../system/fingerprint.ts';
import { Forge } from './forge.ts';
import { type Repository, Review, readRepository, reviewsFolder, type Standing } from './review.ts';

export interface LookOptions {
  env?: NodeJS.ProcessEnv;
  signal?: AbortSignal;
  /** Reports every change in a checkout, and asks the forge about every unlanded branch, however lately it was asked. */
  eager?: boolean;
  /** The one checkout to look at. The caller knows that no agent is at work in it, whatever they do elsewhere. */
  only?: string;
}

export interface Findings {
  /** The commits that have landed, by git's evidence or the forge's. */
  landed: string[];
  /** A sentence for each thing that could not be read or sent. */
  troubles: string[];
}

const DAY_MS = 86_400_000;
const REMEMBERED_MS = 90 * DAY_MS;
const REPOSITORY_ALLOWANCE_MS = 120_000;
const CHECKOUT_ALLOWANCE_MS = 10_000;
const SEND_ALLOWANCE_MS = 10_000;

/** Looks again at every checkout that this machine's agents have used, and tells their servers what has changed. */
export const lookAgain = (dataDir: string, options: LookOptions = {}): Promise<Findings> =>
  new Look(dataDir, options).take();

class Look {
  private readonly servers: Map<string, Server | undefined>;
  private readonly spools = new Map<string, Spool>();
  private readonly repositories = new Map<string, Repository | undefined>();
  private readonly standings = new Map<string, { standing: Standing; probedAt: number }>();
  private readonly troubles = new Set<string>();

  constructor(
    private readonly dataDir: string,
    private readonly options: LookOptions,
  ) {
    this.servers = knownServers(dataDir, options.env ?? process.env);
  }

  async take(): Promise<Findings> {
    const { signal, only, eager = false } = this.options;
    const visits = this.visitors()
      .flatMap((visitor) => visitor.visits.map((visit) => ({ visitor, visit })))
      .filter(({ visit }) => (only ?? visit.path) === visit.path);
    // One repository after another, so that each has its allowance to itself.
    visits.sort((a, b) => (a.visit.gitFolder ?? '').localeCompare(b.visit.gitFolder ?? ''));
    const reviews: Review[] = [];
    for (const { visitor, visit } of visits) if (!signal?.aborted) reviews.push(await this.review(visitor, visit));
    // What git showed is on its way before gh can hold anything up.
    await this.send();
    const forge = new Forge(this.dataDir, this.options);
    for (const review of reviews) await review.askForge(forge, eager);
    await this.send();
    if (forge.trouble) this.troubles.add(`Some pull requests were not read: ${forge.trouble}`);
    return { landed: reviews.flatMap((review) => review.landed), troubles: [...this.troubles] };
  }

  /** An agent is forgotten once it has long been silent and all its checkouts are gone. */
  private visitors(): Visitor[] {
    return listVisitors(this.dataDir).filter(({ agent, heardAt, visits }) => {
      if (Date.now() - heardAt < REMEMBERED_MS || visits.some(({ path }) => existsSync(path))) return true;
      rmSync(reviewsFolder(this.dataDir, agent.instanceId), { recursive: true, force: true });
      rmSync(visitorFile(this.dataDir, agent.instanceId), { force: true });
      return false;
    });
  }

  private async review(visitor: Visitor, visit: Visit): Promise<Review> {
    const { dataDir } = this;
    const { agent, destination, heardAt } = visitor;
    const review = new Review(dataDir, agent.instanceId, visit, await this.repositoryOf(visit), (data) => {
      const spool = this.spools.get(destination) ?? new Spool(dataDir, destination);
      this.spools.set(destination, spool);
      spool.append(agent, [{ type: 'delivery.observed', data }]);
    });
    // A working agent's own snapshots are newer than any look. One that has been silent for an hour may have died.
    const working = !this.options.only && visitor.running && !visit.left && Date.now() - heardAt < DAY_MS / 24;
    const { path, repo } = visit;
    const { standing, probedAt } = working ? { standing: {}, probedAt: 0 } : await this.standingOf(path);
    const sender = ledgerOf(dataDir, path)
      .read()
      .watchers.findLast((each) => each.agent.instanceId === agent.instanceId);
    const sent = sender && lastSentOf(dataDir, sender, path);
    const departures = await departuresSince(path, sent?.read(), standing, Date.now() + CHECKOUT_ALLOWANCE_MS);
    const isCurrent = (): boolean => readVisitor(visitorFile(dataDir, agent.instanceId))?.heardAt === heardAt;
    // The agent's next snapshot must be measured against what the server now holds.
    if (await review.askGit({ ...standing, ...departures }, this.options.eager === true, isCurrent))
      sent?.write({ snapshot: { repo, ...standing }, probedAt, differences: 0 });
    return review;
  }

  private async repositoryOf({ path, gitFolder }: Visit): Promise<Repository | undefined> {
    if (!gitFolder || !existsSync(gitFolder)) return undefined;
    if (this.repositories.has(gitFolder)) return this.repositories.get(gitFolder);
    const dir = existsSync(join(path, '.git')) ? path : gitFolder;
    const deadline = Date.now() + REPOSITORY_ALLOWANCE_MS;
    try {
      this.repositories.set(gitFolder, await readRepository(dir, deadline));
    } catch (error) {
      this.repositories.set(gitFolder, undefined);
      this.troubles.add(`${dir} could not be read: ${(error as Error).message}`);
    }
    return this.repositories.get(gitFolder);
  }

  private async standingOf(path: string): Promise<{ standing: Standing; probedAt: number }> {
    const seen = this.standings.get(path) ?? { probedAt: Date.now(), standing: await readStanding(this.dataDir, path) };
    this.standings.set(path, seen);
    return seen;
  }

  private async send(): Promise<void> {
    for (const [destination, spool] of this.spools) {
      const server = this.servers.get(destination);
      const options = { deadline: Date.now() + SEND_ALLOWANCE_MS, signal: this.options.signal };
      const cause = server ? (await spool.flush(server, options)).error?.message : 'No token is known for its server.';
      if (cause) this.troubles.add(`What was found waits in the spool. ${cause}`);
    }
    this.spools.clear();
  }
}

async function readStanding(dataDir: string, path: string): Promise<Standing> {
  if (!existsSync(path)) return { gone: true };
  if (!existsSync(join(path, '.git'))) return {};
  const { files, filesOmitted, branch, head, unpushed } = await probeTree(path, {
    cacheFile: hashCacheOf(dataDir, path),
  });
  return { files, filesOmitted, branch, head, unpushed };
}

/** By the names of their folders in the spool. */
function knownServers(dataDir: string, env: NodeJS.ProcessEnv): Map<string, Server | undefined> {
  const local = destinationOf(dataDir, undefined, {}).server;
  const others = [undefined, ...readConnections(dataDir)].map(
    (connection) => destinationOf(dataDir, connection, env).server,
  );
  const byToken = [local, ...others].flatMap((server): [string, Server][] =>
    server ? [[fingerprint(server.token), server]] : [],
  );
  return new Map([[UNADDRESSED, local], ...byToken]);
}
