import { setTimeout as sleep } from 'node:timers/promises';
import type { Order } from '@muster/domain';
import { dataDir } from '../delivery/locate.ts';
import { findCheckout } from '../evidence/git/checkout.ts';
import { commandEngine } from '../loop/command-engine.ts';
import type { FindWorkplace, Workplace } from '../loop/workplace.ts';
import type { Turn, TurnResult } from '../sdk-types/api.ts';
import { lastingHostName } from '../state/host.ts';
import { releaseWorktree } from '../state/worktree-claims.ts';
import { readNote, type Worktrees, writeNote } from './worktrees.ts';

/** Long enough for the Pilot that had a worktree to get its stop and end its engine. */
const HANDOVER_MS = 60_000;
const EARLIER_WORK = 'Earlier work on this goal is there: look at its files and commits before you go on.';

const handedOverAt = ({ handover }: Order): string | undefined =>
  handover?.host === lastingHostName(dataDir()) ? handover.path : undefined;

/** A main checkout or another clone is somebody's own, so an heir does not move in, whatever its briefing says. */
function besideEarlierCheckout(order: Order, folder: string): string | undefined {
  const path = handedOverAt(order);
  return path && path !== findCheckout(folder)
    ? `Do not work in ${path} itself: bring what you need from it to ${folder}.`
    : undefined;
}

/** The worktree in which an order goes on, claimed: that of its conversation, or of the agent that handed it over. */
async function carryOn(
  worktrees: Worktrees,
  order: Order,
  resumed: string | undefined,
  signal: AbortSignal,
): Promise<string | undefined> {
  const path = resumed ?? handedOverAt(order);
  if (!path) return undefined;
  for (const deadline = Date.now() + HANDOVER_MS; ; await sleep(200, undefined, { signal })) {
    const holder = await worktrees.claim(path);
    if (typeof holder !== 'number') return holder === 'claimed' ? path : undefined;
    if (Date.now() > deadline) throw new Error(`Process ${holder} is still running a goal in ${path}.`);
  }
}

/** A Pilot of one checkout leaves it only for another worktree of that repository, where work was handed to it. */
export function inOwnCheckout(worktrees: Worktrees, checkout: string, cwd: string): FindWorkplace {
  return async (order, resumed, signal) => {
    const path = resumed === cwd ? undefined : await carryOn(worktrees, order, resumed, signal);
    if (!path) return { folder: cwd, account: besideEarlierCheckout(order, cwd) };
    return { folder: path === checkout ? cwd : path, leave: () => releaseWorktree(path) };
  };
}

/** Each goal gets a worktree. `setup` is a shell command, run once in each. */
export function inWorktrees(worktrees: Worktrees, setup: string | undefined, onLeft: () => void): FindWorkplace {
  const workplace = (path: string, account: string): Workplace => ({
    folder: path,
    account: `You work in ${path}, a git worktree of your own. ${account}`,
    async prepare(turn) {
      const note = readNote(path);
      if (setup && note && !note.setUp) await setUp(setup, worktrees.main, turn);
    },
    leave(outcome) {
      if (readNote(path)) writeNote(path, { asked: outcome === 'needs_human' });
      releaseWorktree(path);
      onLeft();
    },
  });
  return async (order, resumed, signal) => {
    const key = order.workItem?.key;
    const earlier = (await carryOn(worktrees, order, resumed, signal)) ?? (key && (await worktrees.reuse(key)));
    if (earlier) return workplace(earlier, EARLIER_WORK);
    const { path, origin } = await worktrees.cut(order, resumed, signal);
    return workplace(path, [origin, besideEarlierCheckout(order, path) ?? ''].join(' ').trim());
  };
}

async function setUp(command: string, main: string, turn: Turn): Promise<void> {
  turn.run.progress('Setting up the worktree');
  const run = commandEngine(['sh', '-c', command], { MUSTER_MAIN_CHECKOUT: main });
  const { status, reason } = (await run({ ...turn, prompt: '' })) as TurnResult;
  if (status === 'failed') throw new Error(`The setup command failed: ${reason}`);
  writeNote(turn.cwd, { setUp: true });
}
