import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { LIMITS, takeChars } from '@muster/domain';
import { listWorktrees } from '../evidence/git/worktrees.ts';
import type { FindWorkplace } from '../loop/workplace.ts';
import { identify } from '../reporter/identity.ts';
import { findSite } from '../reporter/site.ts';
import { ConnectedPilot } from '../sdk/pilot.ts';
import type { ConnectOptions, Engine, ServeOptions } from '../sdk-types/api.ts';
import { inOwnCheckout, inWorktrees } from './workplaces.ts';
import { Worktrees } from './worktrees.ts';

export interface PoolOptions {
  size: number;
  /** A shell command for each new worktree. */
  setup?: string;
  /** Where the worktrees go. */
  folder?: string;
}

type Serving = ServeOptions & Required<Pick<ServeOptions, 'signal' | 'log'>>;

const TIDY_EVERY_MS = 5 * 60_000;

/** One Pilot, in the checkout that it was started in. */
export async function serveAlone(engine: Engine, agent: ConnectOptions, serving: Serving): Promise<void> {
  const { checkout, cwd } = findSite(agent);
  await serve(engine, agent, serving, inOwnCheckout(new Worktrees(checkout, checkout, serving.log), checkout, cwd));
}

/** Ordinary Pilots with lasting names, which share a repository's worktrees. One that cannot go on leaves the others at work. */
export async function servePool(
  engine: Engine,
  agent: ConnectOptions,
  serving: Serving,
  pool: PoolOptions,
): Promise<void> {
  const site = findSite(agent);
  if (!existsSync(join(site.checkout, '.git')))
    throw new Error(`${site.checkout} is not in a git repository, and a pool needs one.`);
  const { main = site.checkout } = await listWorktrees(site.checkout);
  const folder = resolve(pool.folder ?? `${main}.worktrees`);
  if (folder === main) throw new Error(`${folder} is the checkout itself. Give the worktrees a folder of their own.`);
  const stem = takeChars(agent.name ?? `${basename(main)} pool`, LIMITS.nameChars - 4);
  const members = Array.from({ length: pool.size }, (_, index) => ({ ...agent, name: `${stem} ${index + 1}` }));
  const [one, other] = [
    await identify({ ...agent, name: `${stem} 1` }, site),
    await identify({ ...agent, name: `${stem} 2` }, site),
  ];
  if (one.agent.instanceId === other.agent.instanceId)
    throw new Error("A pool is several agents, so it needs a runner token. This is one agent's token.");

  const worktrees = new Worktrees(main, folder, serving.log);
  let tidying: Promise<void> | undefined;
  const tidy = (): void => {
    tidying ??= worktrees
      .tidy(serving.signal)
      .catch((error: Error) => serving.log(`The worktrees could not be tidied: ${error.message}`))
      .finally(() => {
        tidying = undefined;
      });
  };
  const timer = setInterval(tidy, TIDY_EVERY_MS);
  const workplaces = inWorktrees(worktrees, pool.setup, tidy);
  let failed = 0;
  await Promise.all(
    members.map(async (member) => {
      const log = (line: string): void => serving.log(`${member.name}: ${line}`);
      await serve(engine, member, { ...serving, log }, workplaces).catch((error: Error) => {
        failed++;
        log(error.message);
      });
    }),
  );
  clearInterval(timer);
  await tidying;
  if (failed > 0) throw new Error(`${failed} of the pool's ${pool.size} Pilots could not go on, as said above.`);
}

async function serve(
  engine: Engine,
  agent: ConnectOptions,
  serving: Serving,
  workplaces: FindWorkplace,
): Promise<void> {
  const site = findSite(agent);
  const pilot = new ConnectedPilot(site, await identify(agent, site), agent);
  try {
    await pilot.serve(engine, serving, workplaces);
  } finally {
    await pilot.close();
  }
}
