import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { writeWhole } from '../system/files.ts';
import { hookArguments } from './arguments.ts';

// Runs the hook's bundle from compiled code kept in the data folder, which saves a fifth of a hook's time.
// Node has such a cache of its own only from version 22.
const bundleFile = join(__dirname, 'hook.cjs');
const cacheFile = join(hookArguments().dir, 'hook-code.cache');
const { ctimeMs, ino, size } = statSync(bundleFile);
/** V8 checks its own version, but of the source only the length. */
const stamp = Buffer.from(`${process.version} ${process.arch} ${ino} ${size} ${ctimeMs}\n`);

function readCache(): Buffer | undefined {
  try {
    const cache = readFileSync(cacheFile);
    return cache.subarray(0, stamp.length).equals(stamp) ? cache.subarray(stamp.length) : undefined;
  } catch {
    return undefined;
  }
}

const script = new Script(`(function (require, module) {${readFileSync(bundleFile, 'utf8')}\n})`, {
  filename: bundleFile,
  cachedData: readCache(),
});
const bundle: { exports: { ranMostCode?: boolean } } = { exports: {} };

process.on('exit', () => {
  // The cache holds only functions that have run, so it is taken from a hook that ran most of them.
  if (script.cachedDataRejected === false || !bundle.exports.ranMostCode) return;
  try {
    writeWhole(cacheFile, Buffer.concat([stamp, script.createCachedData()]));
  } catch {
    // A cache that cannot be written costs only time.
  }
});
script.runInThisContext()(require, bundle);
