import { readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Script } from 'node:vm';
import { hookLogFile } from '../state/hook-log.ts';
import { appendToLog, namesIn, writeWhole } from '../system/files.ts';
import { hookArguments } from './arguments.ts';

// Runs the client's own bundle from compiled code kept in the data folder, which saves a fifth of a hook's time.
// Node has such a cache of its own only from version 22.
const { client = '', dir } = hookArguments();
const bundles = join(__dirname, 'hooks');
const bundleFile = join(bundles, `${basename(client)}.cjs`);
const cacheFile = join(dir, `hook-code-${basename(client)}.cache`);
const { ctimeMs, ino, size } = statSync(bundleFile, { throwIfNoEntry: false }) ?? refuseClient();
/** V8 checks its own version, but of the source only the length. */
const stamp = Buffer.from(`${process.version} ${process.arch} ${ino} ${size} ${ctimeMs}\n`);

/** Even this exits with 0, since any other code could block the agent. */
function refuseClient(): never {
  const names = namesIn(bundles).map((name) => basename(name, '.cjs'));
  const usage = `Name the client: muster hook ${names.join('|')}`;
  console.error(usage);
  try {
    appendToLog(hookLogFile(dir), `${new Date().toISOString()} ${usage}`);
  } finally {
    process.exit(0);
  }
}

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
