import {
  countFoldFailures,
  type Database,
  firstFoldFailure,
  type Progress,
  type Rebuild,
  readProgress,
  recentRebuilds,
  type Workspace,
} from '@muster/db';
import { FOLD_VERSION } from '@muster/domain';
import type { SetupCheck } from '@muster/pilot';
import { plural, thousands } from '../../terminal/amounts.ts';
import { type Finding, faulty, sound } from './check.ts';

const MOST_LAG_MS = 5000;

function lagOf({ head, checkpoint, now, behindSince }: Progress): Finding {
  const lagMs = now - (behindSince ?? now);
  if (lagMs <= MOST_LAG_MS) return sound(`The views are at position ${thousands(checkpoint)} of ${thousands(head)}.`);
  return faulty(
    `The views are ${plural(head - checkpoint, 'event')} and ${thousands(lagMs / 1000)} s behind, so replies are marked stale.`,
    'Start `muster serve` or `muster worker`. If one runs, its log says why "Projection is held up".',
  );
}

function versionOf({ foldVersion }: Progress, newest: Rebuild | undefined): Finding {
  const running =
    newest?.state === 'running' && `A rebuild is at ${thousands(newest.done)} of ${thousands(newest.total)}.`;
  if (foldVersion > FOLD_VERSION)
    return faulty(
      'The views were built by a newer Muster.',
      'Upgrade this one. To go back, stop the newer workers and run `muster rebuild --all`.',
    );
  if (newest?.state === 'failed')
    return faulty(`The last rebuild failed: ${newest.error}`, 'Mend that, then run `muster rebuild`.');
  if (foldVersion < FOLD_VERSION)
    return faulty(
      `The views are of an older release, so this one refuses to read them. ${running || 'No rebuild is running.'}`,
      'Wait for a worker of this release to rebuild them, or run `muster rebuild --all`.',
    );
  return sound(running || `Built by this release's fold, version ${FOLD_VERSION}.`);
}

async function failuresOf(db: Database, progress: Progress): Promise<Finding> {
  const first = await firstFoldFailure(db, progress);
  if (!first) return sound('Every event was folded.');
  return faulty(
    `${plural(await countFoldFailures(db, progress), 'event')} could not be folded, the first at position ${first.position}, of ${first.instanceId}.`,
    'Its agent shows as degraded. Report the event, which `muster events` shows; after an upgrade, run `muster rebuild`.',
  );
}

export async function checkViews(db: Database, { id, name }: Workspace): Promise<SetupCheck[]> {
  const progress = await readProgress(db, id);
  const [newest] = await recentRebuilds(db, id);
  return [
    { name: `views (${name})`, ...versionOf(progress, newest) },
    { name: `lag (${name})`, ...lagOf(progress) },
    { name: `fold (${name})`, ...(await failuresOf(db, progress)) },
  ];
}
