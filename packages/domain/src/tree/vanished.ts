import { LIMITS } from '../limits.ts';
import type { Snapshot, Vanished } from './checkout.ts';
import type { ReportedFile } from './provenance.ts';

/** A file that stops being dirty while HEAD stays was stashed or discarded. It is forgotten once it is back. */
export function trackVanished(
  known: Vanished | undefined,
  was: Snapshot | undefined,
  now: Snapshot,
  reported: ReportedFile[],
  runId: string | undefined,
): Vanished | undefined {
  const present = new Set<string | undefined>();
  for (const { path, from } of reported) present.add(path).add(from);
  // An untracked file that is moved shows no rename, only its content under another name.
  const contents = new Set(reported.map(({ hash }) => hash));
  const headStayed = was?.head !== undefined && was.head === now.head && now.filesOmitted === 0;
  const gone = headStayed
    ? was.files.filter(({ path, hash }) => !present.has(path) && (hash === undefined || !contents.has(hash)))
    : [];
  const stillGone = known?.paths.filter((path) => !present.has(path)) ?? [];
  const paths = [...gone.map(({ path }) => path), ...stillGone].slice(0, LIMITS.filesPerSnapshot);
  return paths.length === 0 ? undefined : { paths, runId: gone.length > 0 ? runId : known?.runId };
}
