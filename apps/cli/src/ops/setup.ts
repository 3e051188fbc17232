import { dataDir } from '@muster/pilot';
import type { Command } from 'commander';
import { withExample } from '../terminal/example.ts';

export function addSetupCommand(program: Command): void {
  withExample(program.command('setup'), 'muster setup')
    .description('install Postgres if this machine has none')
    .option('--data-dir <dir>', 'install the version that this data folder was made with')
    .action(async (options: { dataDir?: string }): Promise<void> => {
      const { clusterMajor, findBinaries, installPostgres } = await import('@muster/db/launcher');
      const needed = clusterMajor(options.dataDir ?? dataDir());
      const { major, folder } =
        findBinaries(needed) ?? installPostgres(needed, (command) => console.error(`Running: ${command}`));
      console.log(`Postgres ${major} is ready in ${folder}.`);
    });
}
