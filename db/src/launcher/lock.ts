import { spawnSync } from 'node:child_process';
import { closeSync, constants, ftruncateSync, mkdirSync, openSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';

/** A server keeps the data folder until it stops; a command needs it for a moment. */
export type Purpose = 'serve' | 'command';

const BSD_O_EXLOCK = 0x20;
const lockFile = (dataDir: string): string => join(dataDir, 'lock');

/** The kernel frees this lock when its process dies, so there is never a stale one. Node has no flock of its own. */
function openLocked(file: string): number | undefined {
  const flags = constants.O_RDWR | constants.O_CREAT;
  if (process.platform !== 'linux') {
    try {
      return openSync(file, flags | BSD_O_EXLOCK | constants.O_NONBLOCK, 0o600);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EAGAIN') return undefined;
      throw error;
    }
  }
  const handle = openSync(file, flags, 0o600);
  const { status, error, stderr } = spawnSync('flock', ['-n', '3'], { stdio: ['ignore', 'ignore', 'pipe', handle] });
  if (status === 0) return handle;
  closeSync(handle);
  if (error || stderr.length > 0) throw new Error(`${file} cannot be locked: ${error?.message ?? `${stderr}`.trim()}`);
  return undefined;
}

/** Gives the function that releases the folder, or nothing if another holds it. */
export function tryLock(dataDir: string, purpose: Purpose): (() => void) | undefined {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const handle = openLocked(lockFile(dataDir));
  if (handle === undefined) return undefined;
  ftruncateSync(handle);
  writeSync(handle, `${purpose} ${process.pid}`);
  return () => {
    ftruncateSync(handle);
    closeSync(handle);
  };
}

export function lockHolder(dataDir: string): { purpose?: string; pid?: string } {
  const [purpose, pid] = readFileSync(lockFile(dataDir), 'utf8').split(' ');
  return { purpose, pid };
}

export function folderInUse(dataDir: string): Error {
  const { purpose, pid = 'unknown' } = lockHolder(dataDir);
  return new Error(
    purpose === 'serve'
      ? `Another \`muster serve\` (process ${pid}) is already using ${dataDir}. Stop it, or give another --data-dir.`
      : `Another muster command (process ${pid}) is already using ${dataDir}. Try again when it has finished.`,
  );
}

/** For a server on an outside database. `startLocalPostgres` takes this lock itself. */
export function holdDataFolder(dataDir: string): () => void {
  const release = tryLock(dataDir, 'serve');
  if (!release) throw folderInUse(dataDir);
  return release;
}
