import type { Command } from 'commander';
import { dataDirOption, folderOf, hostOption } from '../server/options.ts';
import { withExample } from '../terminal/example.ts';
import { wholeNumber } from '../terminal/whole-number.ts';

export function addServiceCommands(program: Command): void {
  const service = withExample(
    program.command('service'),
    'muster service install',
    'muster service status',
  ).description('Keep `muster serve` running without a terminal, as a systemd user unit or a launchd agent.');
  const subcommand = (name: string, description: string, ...examples: string[]): Command =>
    withExample(service.command(name), `muster service ${name}`, ...examples)
      .description(description)
      .addOption(dataDirOption())
      .option('--dry-run', 'change nothing, and only say what would be done');

  subcommand('install', 'Install the service and start it, or start it anew.', 'muster service install --dry-run')
    .addOption(hostOption())
    .option('--port <number>', 'to listen on (default: as installed before, else 7420)', wholeNumber(1, 65_535))
    .action(async (options) => (await import('./install.ts')).install(folderOf(options), options));

  subcommand('uninstall', 'Stop the service and remove it. The data folder stays.').action(async (options) =>
    (await import('./install.ts')).uninstall(folderOf(options), options),
  );

  subcommand('status', 'Say whether the service runs. The exit code is 1 unless all is well.')
    .option('--json', 'print JSON')
    .action(async (options) => {
      const status = (await import('./installed.ts')).serviceStatus(folderOf(options));
      console.log(options.json ? JSON.stringify(status) : [status.detail, status.remedy ?? ''].join('\n').trim());
      if (!status.running || status.remedy) process.exitCode = 1;
    });

  withExample(program.command('dump'), 'muster dump')
    .description("Dump the data folder's database now, as `muster serve` does daily, and print the file's path.")
    .addOption(dataDirOption())
    .action(async (options) => (await import('./backup.ts')).dump(folderOf(options)));

  withExample(program.command('restore'), 'muster restore muster-2026-08-11T02-00-00Z.dump')
    .description('Bring a dump back into a data folder that has no database.')
    .argument('<file>', "one of a data folder's dumps/")
    .addOption(dataDirOption())
    .action(async (file, options) => (await import('./backup.ts')).restore(folderOf(options), file));
}
