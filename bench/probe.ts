import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { probeTree } from '@muster/pilot';

export interface ProbeFigures {
  /** The median of the rounds. */
  ms: number;
  hashed: number;
}

export interface ProbeMeasurement {
  dirtyFiles: number;
  /** A snapshot lists at most 2,000 files and counts the rest. */
  listed: number;
  editedFiles: number;
  /** With no cache, with nothing changed since the last probe, and after `editedFiles` edits. */
  cold: ProbeFigures;
  warm: ProbeFigures;
  edited: ProbeFigures;
}

const DIRTY_FILES = 5000;
const EDITED_FILES = 10;
const FILE_BYTES = 8192;
const ROUNDS = 7;

export async function measureProbe(): Promise<ProbeMeasurement> {
  const root = mkdtempSync(join(tmpdir(), 'muster-probe-'));
  const [checkout, cacheFile] = [join(root, 'shop'), join(root, 'hashes.json')];
  let listed: string[] = [];

  async function measure(prepare: (round: number) => void): Promise<ProbeFigures> {
    const times: number[] = [];
    let hashed = 0;
    for (let round = 0; round < ROUNDS; round++) {
      prepare(round);
      const began = performance.now();
      const tree = await probeTree(checkout, { cacheFile, onHashed: (count) => (hashed = Math.max(hashed, count)) });
      times.push(performance.now() - began);
      if (!tree.files) throw new Error(`The probe failed: ${tree.error}`);
      listed = tree.files.map((file) => file.path);
    }
    return { ms: Math.round(times.sort((a, b) => a - b)[ROUNDS >> 1] ?? 0), hashed };
  }

  try {
    execFileSync('git', ['init', '--quiet', checkout]);
    for (let file = 0; file < DIRTY_FILES; file++) {
      const folder = join(checkout, `part-${file % 50}`);
      mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, `${file}.txt`), String(file).padEnd(FILE_BYTES, '.'));
    }
    const cold = await measure(() => rmSync(cacheFile, { force: true }));
    const warm = await measure(() => {});
    const edited = await measure((round) => {
      for (const path of listed.slice(0, EDITED_FILES)) writeFileSync(join(checkout, path), `edit ${round}`);
    });
    return { dirtyFiles: DIRTY_FILES, listed: listed.length, editedFiles: EDITED_FILES, cold, warm, edited };
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) console.log(await measureProbe());
