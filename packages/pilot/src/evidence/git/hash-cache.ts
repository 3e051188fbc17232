import { readFileSync, readlinkSync, type Stats } from 'node:fs';
import { writeWhole } from '../../system/files.ts';
import { fingerprint } from '../../system/fingerprint.ts';

/** One read of this size takes tens of milliseconds. A larger file is judged by its time alone. */
const LARGEST_HASHED_BYTES = 16 * 1024 * 1024;
/** On a file system that keeps whole seconds, a change can seem this much older than it is. */
export const COARSEST_TICK_MS = 2000;

type Entry = [stamp: string, value: string];

/** Content hashes by path, read again only when a file's size or time has changed. */
export class HashCache {
  /** How many files were read. */
  hashed = 0;
  private changed = false;
  private readonly known: Map<string, Entry>;
  private readonly seen = new Map<string, Entry>();

  constructor(private readonly file?: string) {
    this.known = file ? load(file) : new Map();
  }

  hashOf(path: string | Buffer, stats: Stats, deadline: number): string | undefined {
    const stamp = `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
    const key = path.toString('latin1');
    let entry = this.known.get(key);
    if (entry?.[0] !== stamp) {
      if (Date.now() >= deadline || stats.size > LARGEST_HASHED_BYTES) return undefined;
      if (!stats.isFile() && !stats.isSymbolicLink()) return undefined;
      entry = [stamp, fingerprint(stats.isFile() ? readFileSync(path) : readlinkSync(path))];
      this.hashed++;
      this.changed = true;
    }
    // Where times are whole seconds, a fresh file can change again and keep its stamp.
    const unsettled = stats.ctimeMs % 1000 === 0 && Date.now() - stats.ctimeMs < COARSEST_TICK_MS;
    if (!unsettled) this.seen.set(key, entry);
    return entry[1];
  }

  /** Keeps any other answer beside the hashes, until its stamp changes. */
  async remember(key: string, stamp: string, ask: () => Promise<string>): Promise<string> {
    let entry = this.known.get(key);
    if (entry?.[0] !== stamp) {
      entry = [stamp, await ask()];
      this.changed = true;
    }
    this.seen.set(key, entry);
    return entry[1];
  }

  /** Keeps only the files asked about since loading. A cache that cannot be written costs time and nothing else. */
  save(): void {
    if (!this.file || (!this.changed && this.seen.size === this.known.size)) return;
    try {
      writeWhole(this.file, JSON.stringify([...this.seen]));
    } catch {}
  }
}

function load(file: string): Map<string, Entry> {
  try {
    return new Map(JSON.parse(readFileSync(file, 'utf8')));
  } catch {
    return new Map();
  }
}
