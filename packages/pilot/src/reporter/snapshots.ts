import { randomUUID } from 'node:crypto';
import type { Look, SentSnapshot, TreeSnapshot } from '../evidence/git/probe.ts';

/** A list this short is sent whole, so that the log reads plainly. */
const FEW_FILES = 12;
/** Should the server's fold have lost the thread, a whole snapshot mends it. */
const MOST_DIFFERENCES = 100;

/** These say how the tree came to be as it is, which a second look does not repeat. */
const OF_THE_MOMENT = { snapshotId: undefined, discarded: undefined, committed: undefined, unclaimed: undefined };

const contentOf = (snapshot: TreeSnapshot): string => JSON.stringify({ ...snapshot, ...OF_THE_MOMENT });

function differenceFrom(earlier: TreeSnapshot, { files }: TreeSnapshot): Partial<TreeSnapshot> | undefined {
  if (!earlier.files || !files || files.length <= FEW_FILES) return undefined;
  const before = new Map(earlier.files.map((file) => [file.path, JSON.stringify(file)]));
  const changed = files.filter((file) => before.get(file.path) !== JSON.stringify(file));
  for (const { path } of files) before.delete(path);
  if (changed.length + before.size >= files.length) return undefined;
  return { base: earlier.snapshotId, files: changed, ...(before.size > 0 && { removed: [...before.keys()] }) };
}

export interface Sending {
  aside: boolean;
  baseline: boolean;
  /** It goes even if it repeats the last. */
  always: boolean;
  now: number;
}

/**
 * What to send for a look, if anything. Only a snapshot that the server has just confirmed serves as the base of a
 * difference, and one that it has lost is sent again.
 */
export function snapshotToSend(look: Look, { aside, baseline, always, now }: Sending): TreeSnapshot | undefined {
  const { probedAt, onServer } = look;
  const last = lastSent(look);
  // A time in the future only shows that the clock was set back.
  if (last && probedAt < last.probedAt && last.probedAt <= now && !baseline && !always) return undefined;
  const held = onServer && onServer.snapshotId === last?.snapshot.snapshotId ? onServer.held : undefined;
  const repeats = last !== undefined && contentOf(last.snapshot) === contentOf(look.snapshot);
  if (repeats && held !== false && !baseline && !always) return undefined;

  const snapshot = { ...look.snapshot, snapshotId: randomUUID() };
  const mayDiffer = last && held && !baseline && last.differences < MOST_DIFFERENCES;
  const difference = mayDiffer ? differenceFrom(last.snapshot, snapshot) : undefined;
  const kept = keep(look, { snapshot, probedAt, differences: last && difference ? last.differences + 1 : 0 });
  return { ...snapshot, ...(kept && difference), ...(baseline && { baseline }), ...(aside && { aside }) };
}

// A record that cannot be read or written, as on a full disk, costs only a whole snapshot.

function lastSent({ sent }: Look): SentSnapshot | undefined {
  try {
    return sent.read();
  } catch {
    return undefined;
  }
}

function keep({ sent }: Look, record: SentSnapshot): boolean {
  try {
    sent.write(record);
    return true;
  } catch {
    return false;
  }
}
