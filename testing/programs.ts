import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'vitest';

export function onPath(...names: string[]) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** For tests that drive a program which Muster itself does not need. They are skipped without it, but never in CI. */
export function testWith(program: string, found = onPath(program), base = test) {
  if (found) return base;
  const message = `${program} is not on PATH`;
  if (process.env.MUSTER_SKIP_NO_TEST) throw new Error(`${message}, and MUSTER_SKIP_NO_TEST is set. Install it.`);
  process.stderr.write(`${message}, so the tests that drive it are skipped.\n`);
  return base.skip;
}
