import type { StatusReply } from '@muster/payload';
import type { WorkItem } from '@muster/pilot';
import type { Member, Team } from './team.ts';

export const CAST_SIZE = 6;

/** Gave up on one issue and left its files behind, and is now on the next. */
async function leaveFilesBehind({ pilot, checkout }: Member): Promise<void> {
  const objective = 'Work through the open bugs';
  const earlier = await pilot.startRun(objective, { workItem: { key: '#214', title: 'Coupons apply twice' } });
  checkout.write(['coupons/apply.ts', 'coupons/apply.test.ts', 'coupons/rules.ts', 'coupons/notes.md'], 229);
  earlier.finishWork('#214', 'failed', 'Could not reproduce it');
  await earlier.end('failed');

  const workItem = { key: '#218', title: 'Cart total ignores quantity' };
  const run = await pilot.startRun(objective, { workItem, maxIterations: 10 });
  run.progress('Writing a failing test', { iteration: 2 });
  const tokens = { inputTokens: 1_200_000, outputTokens: 9000 };
  run.usage({ ...tokens, models: [{ model: 'claude-sonnet-4-5', ...tokens, cacheReadTokens: 1_000_000 }] });
  checkout.write(['cart/total.ts', 'cart/total.test.ts', 'cart/line.ts']);
  await run.snapshot();
}

async function pushToTheTrunk({ pilot, checkout }: Member): Promise<void> {
  const run = await pilot.startRun('Update the guides', {
    workItem: { key: '#77', title: 'Install guide is out of date' },
  });
  checkout.write(['install.md']);
  await checkout.execute(run, 'git add . && git commit -m "Rewrite the install guide" && git push origin main');
}

async function fallSilent({ pilot }: Member): Promise<void> {
  const run = await pilot.startRun('Fix invoicing', { workItem: { key: '#305', title: 'VAT is rounded per line' } });
  run.progress('npm run test:invoices');
}

async function keepWorking({ pilot, checkout }: Member): Promise<void> {
  const run = await pilot.startRun('Improve ranking', { workItem: { key: '#52', title: 'Accents break matching' } });
  checkout.write(['normalise.ts']);
  await run.snapshot();
}

async function finish({ pilot, checkout }: Member, workItem: WorkItem): Promise<void> {
  const run = await pilot.startRun('Clear the backlog', { workItem });
  checkout.write(['CHANGELOG.md']);
  await checkout.execute(run, 'git switch -c backlog && git add . && git commit -m Done && git push -u origin backlog');
  run.finishWork(workItem.key, 'done');
  await run.end('completed');
}

/** Plays the six agents, and gives one that is free to take a goal. */
export async function stageIncident(team: Team): Promise<Member> {
  await leaveFilesBehind(await team.hire('Shop'));
  // The usual stall window is fifteen minutes.
  await fallSilent(await team.hire('Billing', { stallAfterSeconds: 1 }));
  await pushToTheTrunk(await team.hire('Docs'));
  await keepWorking(await team.hire('Search'));
  await finish(await team.hire('Infra'), { key: '#9', title: 'Pin the base image' });
  const mobile = await team.hire('Mobile');
  await finish(mobile, { key: '#130', title: 'Crash on rotation' });
  return mobile;
}

/** Pilots send in the background, and a stall takes its second. The reply is narrowed to the idle agents. */
export const hasPlayedOut = ({ counts, flagged, stale, subordinates }: StatusReply): boolean =>
  !stale &&
  counts.stalled === 1 &&
  subordinates.filter((idle) => idle.lastRun).length === 2 &&
  flagged.irreversibleActs === 1;
