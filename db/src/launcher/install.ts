import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { isRoot } from './account.ts';
import { type Binaries, cacheFolder, findBinaries, OLDEST_POSTGRES } from './binaries.ts';

type CommandLine = [program: string, ...args: string[]];

const PREFERRED_POSTGRES = 18;
const isInstalled = (program: string): boolean => spawnSync('sh', ['-c', 'command -v "$0"', program]).status === 0;

/** Every way this machine can install Postgres, the least intrusive first. */
function installers(major: number | undefined): CommandLine[][] {
  const version = major ?? PREFERRED_POSTGRES;
  const prefix = join(cacheFolder(), `postgres-${version}`);
  const conda = ['micromamba', 'mamba', 'conda', process.env.MAMBA_EXE, process.env.CONDA_EXE].find(
    (program) => program && isInstalled(program),
  );
  const ways: CommandLine[][] = [];
  if (conda) {
    const channel = ['--override-channels', '--channel', 'conda-forge'];
    ways.push([[conda, 'create', '--yes', '--quiet', '--prefix', prefix, ...channel, `postgresql=${version}`]]);
  }
  if (isRoot() && isInstalled('apt-get')) {
    ways.push([
      ['apt-get', 'update'],
      ['apt-get', 'install', '--yes', '--no-install-recommends', aptPackage(major)],
    ]);
  }
  if (!isRoot() && isInstalled('brew')) ways.push([['brew', 'install', `postgresql@${version}`]]);
  return ways;
}

const aptPackage = (major: number | undefined): string => (major ? `postgresql-${major}` : 'postgresql');

function remedy(major: number | undefined): string {
  if (isInstalled('apt-get')) return `sudo apt-get install ${aptPackage(major)}`;
  if (isInstalled('dnf')) return 'sudo dnf install postgresql-server';
  return `brew install postgresql@${major ?? PREFERRED_POSTGRES}`;
}

/** Installs Postgres, in the given `major` version if a cluster needs one. `announce` hears each command first. */
export function installPostgres(major: number | undefined, announce: (command: string) => void): Binaries {
  // What root installs must be readable by the account that runs Postgres.
  process.umask(0o022);
  function run([program, ...args]: CommandLine): boolean {
    announce([program, ...args].join(' '));
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
    return spawnSync(program, args, { stdio: ['ignore', 2, 2], env }).status === 0;
  }
  for (const commands of installers(major)) {
    const installed = commands.every(run) && findBinaries(major);
    if (installed) return installed;
  }
  const wanted = major ?? `${OLDEST_POSTGRES} or later`;
  throw new Error(`Postgres ${wanted} could not be installed from here. Run \`${remedy(major)}\`.`);
}
