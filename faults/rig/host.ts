import { execFileSync, spawnSync } from 'node:child_process';
import {
  chmodSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  renameSync,
  rmSync,
  statfsSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { requireBinaries } from '@muster/db/launcher';

const DISK_SIZE = '4g';

// The libfaketime that `faketime` would preload reads the clock's offset from a file beside the script.
const POSTGRES = `#!/bin/sh
here=\${0%/*}
export LD_PRELOAD="$(cat "$here/preload")" FAKETIME_TIMESTAMP_FILE="$here/offset"
export FAKETIME_CACHE_DURATION=1 FAKETIME_DONT_FAKE_MONOTONIC=1
exec "$(cat "$here/real")" "$@"
`;

/** The machine beneath Postgres, with a disk that can be filled and a clock that can be set, where this one allows. */
export class Host {
  private readonly folder = mkdtempSync(join(tmpdir(), 'muster-host-'));
  private readonly programs = join(this.folder, 'bin');
  /** Where the clusters lie. */
  readonly disk = join(this.folder, 'disk');
  /** Mounting a disk takes root. */
  readonly canFillDisk: boolean;
  readonly canSetClock: boolean;

  constructor() {
    chmodSync(this.folder, 0o755);
    for (const folder of [this.programs, this.disk]) mkdirSync(folder);
    this.canFillDisk = spawnSync('mount', ['-t', 'tmpfs', '-o', `size=${DISK_SIZE}`, 'muster', this.disk]).status === 0;
    process.once('exit', () => {
      if (this.canFillDisk) spawnSync('umount', ['--lazy', this.disk]);
      rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
    });
    const preload = spawnSync('faketime', ['-f', '+0', 'printenv', 'LD_PRELOAD'], { encoding: 'utf8' }).stdout?.trim();
    this.canSetClock = Boolean(preload);
    if (preload) this.wrapPostgres(preload);
  }

  /** Leaves no free byte until `during` is done. */
  async withFullDisk(during: () => Promise<unknown>): Promise<void> {
    const resize = (size: string): boolean =>
      spawnSync('mount', ['-o', `remount,size=${size}`, this.disk]).status === 0;
    const used = (): number => {
      const { blocks, bfree, bsize } = statfsSync(this.disk);
      return (blocks - bfree) * bsize;
    };
    // It is refused where more was written meanwhile.
    for (let tries = 20; !resize(`${used()}`); tries--)
      if (tries === 0) throw new Error('The disk could not be filled.');
    await during().finally(() => execFileSync('mount', ['-o', `remount,size=${DISK_SIZE}`, this.disk]));
  }

  /** Such as `+1d`. Postgres follows within a second. */
  setClock(offset: string): void {
    const file = join(this.programs, 'offset');
    writeFileSync(`${file}.new`, offset);
    renameSync(`${file}.new`, file);
  }

  private wrapPostgres(preload: string): void {
    const real = dirname(realpathSync(join(requireBinaries(undefined).folder, 'initdb')));
    this.setClock('+0');
    writeFileSync(join(this.programs, 'preload'), preload);
    writeFileSync(join(this.programs, 'real'), join(real, 'postgres'));
    writeFileSync(join(this.programs, 'postgres'), POSTGRES, { mode: 0o755 });
    symlinkSync(join(real, 'initdb'), join(this.programs, 'initdb'));
    process.env.MUSTER_PG_BIN = this.programs;
  }
}
