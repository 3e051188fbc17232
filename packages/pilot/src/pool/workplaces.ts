import { setTimeout as sleep } from 'node:timers/promises';
import type { Order } from '@muster/domain';
import { applyEdit } from '../clients/common/edits.ts';
import { planWorktree } from '../connect/plan.ts';
import { dataDir } from '../delivery/locate.ts';
import { findCheckout, gitFoldersOf } from '../evidence/git/checkout.ts';
import { commandEngine } from '../loop/command-engine.ts';
import type { FindWorkplace, Workplace } from '../loop/workplace.ts';
import type { Turn, TurnResult } from '../sdk-types/api.ts';
import { lastingHostName } from '../state/host.ts';
import { breakLock, lockerOf, occupyHome, releaseWorktree } from '../state/worktree-locks.ts';
import { processIn, showsProcesses } from '../system/process-folders.ts';
import { lookAgain } from '../tidy/look.ts';
import { readNote, type Worktrees, writeNote } from './worktrees.ts';

/** Long enough for the Pilot that had a worktree to get its stop and end its engine. */
const HANDOVER_MS = 60_000;
/** A Pilot that has run nothing in its worktree for this long, and still holds its lock, is frozen. */
const FROZEN_MS = 10_000;
const LOOK_AGAIN_MS = 500;
const EARLIER_WORK = 'Earlier work on this goal is there: look at its files and commits before you go on.';

const handedOverAt = ({ handover }: Order): string | undefined =>
  handover?.host === lastingHostName(dataDir()) ? handover.path : undefined;

/** Its briefing tells an heir to carry on where the work lies, which it may have been unable to enter. */
function besideEarlierCheckout(order: Order, folder: string): string | undefined {
  const path = handedOverAt(order);
  if (!path || path === findCheckout(folder)) return undefined;
  return gitFoldersOf(path)
    ? `Another agent is still running in ${path}, so do not work there: copy what you need from it to ${folder}.`
    : `${path} is no checkout now, so work in ${folder}. What was committed may still be on its branch.`;
}

/** Locks a checkout once its Pilot has left it. Gives the process that stays in it instead, if one does. */
async function awaitLock(worktrees: Worktrees, path: string, signal: AbortSignal): ReturnType<Worktrees['lock']> {
  const began = Date.now();
  for (let usedAt = began; ; await sleep(LOOK_AGAIN_MS, undefined, { signal })) {
    const holder = await worktrees.lock(path);
    if (typeof holder !== 'number' || Date.now() > began + HANDOVER_MS) return holder;
    if (holder === process.pid || !showsProcesses() || processIn(path)) usedAt = Date.now();
    else if (Date.now() > usedAt + FROZEN_MS) breakLock(path);
  }
}

/** The checkout in which an order goes on, locked: that of its conversation, or of the agent that handed it over. */
async function carryOn(
  worktrees: Worktrees,
  order: Order,
  resumed: string | undefined,
  signal: AbortSignal,
): Promise<string | undefined> {
  const path = resumed ?? handedOverAt(order);
  const holder = path && (await awaitLock(worktrees, path, signal));
  if (resumed && typeof holder === 'number') throw new Error(`Process ${holder} is still running a goal in ${path}.`);
  return holder === 'locked' ? path : undefined;
}

/** The agent that began the work last saw it unfinished, and would hold its item back until the next look. */
function afterInheriting(worktrees: Worktrees, workplace: Workplace): Workplace {
  const only = findCheckout(workplace.folder);
  return {
    ...workplace,
    leave(outcome) {
      workplace.leave?.(outcome);
      lookAgain(dataDir(), { only }).catch((error: Error) =>
        worktrees.log(`${only} could not be read: ${error.message}`),
      );
    },
  };
}

/** A Pilot of one checkout leaves it only for work that was handed to it, and waits while an heir works in it. */
export function inOwnCheckout(worktrees: Worktrees, checkout: string, cwd: string): FindWorkplace {
  return async (order, resumed, signal) => {
    const isHome = resumed === cwd || (resumed ?? handedOverAt(order)) === checkout;
    const path = isHome ? undefined : await carryOn(worktrees, order, resumed, signal);
    if (path) return afterInheriting(worktrees, { folder: path, leave: () => releaseWorktree(path) });
    const heir = lockerOf(checkout);
    if (heir) worktrees.log(`Process ${heir} is running a goal in ${checkout}. This one waits for its end.`);
    while (lockerOf(checkout)) await sleep(LOOK_AGAIN_MS, undefined, { signal });
    return { folder: cwd, account: besideEarlierCheckout(order, cwd), leave: occupyHome(checkout) };
  };
}

/** Each goal gets a worktree. `setup` is a shell command, run once in each. */
export function inWorktrees(worktrees: Worktrees, setup: string | undefined, onLeft: () => void): FindWorkplace {
  const workplace = (path: string, account: string): Workplace => ({
    folder: path,
    account: `You work in ${path}${readNote(path) ? ', a git worktree of your own' : ''}. ${account}`,
    async prepare(turn) {
      const note = readNote(path);
      if (note && !note.connected) connect(worktrees.main, path);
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
    if (earlier) return afterInheriting(worktrees, workplace(earlier, EARLIER_WORK));
    const { path, origin } = await worktrees.cut(order, resumed, signal);
    return workplace(path, [origin, besideEarlierCheckout(order, path) ?? ''].join(' ').trim());
  };
}

function connect(main: string, worktree: string): void {
  const machine = { dataDir: dataDir(), script: process.argv[1] ?? '', env: process.env };
  for (const edit of planWorktree(main, worktree, machine)) applyEdit(edit);
  writeNote(worktree, { connected: true });
}

async function setUp(command: string, main: string, turn: Turn): Promise<void> {
  turn.run.progress('Setting up the worktree');
  const run = commandEngine(['sh', '-c', command], { MUSTER_MAIN_CHECKOUT: main });
  const { status, reason } = (await run({ ...turn, prompt: '' })) as TurnResult;
  if (status === 'failed') throw new Error(`The setup command failed: ${reason}`);
  writeNote(turn.cwd, { setUp: true });
}
