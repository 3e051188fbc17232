import { existsSync } from 'node:fs';
import { listVisitors } from '../delivery/visits.ts';
import { listOrigins } from '../state/origins.ts';
import { Seats } from '../state/seats.ts';
import { type LookOptions, lookAgain } from './look.ts';
import { judgeRemoval, removeWorktree, type Verdict } from './removal.ts';

export interface TidiedCheckout extends Verdict {
  path: string;
  gone?: boolean;
  removed?: boolean;
}

/** A client that is killed never says that its conversation has ended. */
const OPEN_FOR_MS = 86_400_000;

/** Looks again at this machine's checkouts, says of each whether it may go, and with `remove` removes those that may. */
export async function tidy(
  dataDir: string,
  { remove, ...options }: LookOptions & { remove?: boolean } = {},
): Promise<{ checkouts: TidiedCheckout[]; troubles: string[] }> {
  const { landed, troubles } = await lookAgain(dataDir, { ...options, eager: true });
  const visited = listVisitors(dataDir).flatMap(({ visits }) => visits.map(({ path }) => path));
  // Hooks of the first release noted only where each conversation began.
  const origins = listOrigins(dataDir);
  const paths = new Set([...visited, ...origins.map(({ checkout }) => checkout)]);
  const serverKeys = new Set(['local', ...origins.map(({ serverKey }) => serverKey)]);
  const checkouts: TidiedCheckout[] = [];
  // A worktree inside another goes first.
  for (const path of [...paths].sort().reverse()) {
    const gone = !existsSync(path);
    const circumstances = { occupant: gone ? undefined : occupantOf(dataDir, path, serverKeys), merged: landed };
    const verdict = await (remove ? removeWorktree : judgeRemoval)(path, circumstances);
    checkouts.unshift({ path, ...verdict, ...(gone && { gone }) });
  }
  const more = checkouts.some(({ removed }) => removed) ? await lookAgain(dataDir, options) : undefined;
  return { checkouts, troubles: [...new Set([...troubles, ...(more?.troubles ?? [])])] };
}

/** An agent whose conversation began in the checkout or has worked there, and has not ended. */
function occupantOf(dataDir: string, path: string, serverKeys: Set<string>): string | undefined {
  const isRecent = (heardAt: number): boolean => Date.now() - heardAt < OPEN_FOR_MS;
  const seated = [...serverKeys].map((key) =>
    new Seats(dataDir, path, key).findBy(({ ended, heardAt }) => !ended && isRecent(heardAt)),
  );
  const visiting = listVisitors(dataDir).find(
    ({ heardAt, visits }) => isRecent(heardAt) && visits.some((visit) => visit.path === path && !visit.left),
  );
  return (seated.find(Boolean) ?? visiting)?.agent.name;
}
