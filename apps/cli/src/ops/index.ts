import type { Command } from 'commander';
import { withExample } from '../example.ts';

const WORKSPACE = ['--workspace <name>', 'the workspace (default: the only one, else "default")'] as const;

export function addOpsCommands(program: Command): void {
  withExample(program.command('rebuild'), 'muster rebuild', 'muster rebuild --cancel', 'muster rebuild --all')
    .description('rebuild the views from the log, while the old ones serve')
    .option('--all', 'on the database itself, with no server needed: every workspace, and the roster and orders too')
    .option('--workspace <name>', 'with --all, only this workspace')
    .option('--cancel', 'cancel the rebuild that is running')
    .action(async (options, command: Command) => {
      if (options.all && options.cancel) command.error('error: --cancel cannot be used with --all');
      if (options.workspace !== undefined && !options.all)
        command.error("error: --workspace needs --all; without it, the token's workspace is rebuilt");
      if (options.all) return (await import('./rebuild-all.ts')).rebuildAll(options.workspace);
      const { cancelRebuild, rebuild } = await import('./rebuild.ts');
      await (options.cancel ? cancelRebuild() : rebuild());
    });

  withExample(program.command('verify'), 'muster verify', 'muster verify --workspace shop --json')
    .description('replay the log, and name each stored field that differs from it')
    .option(...WORKSPACE)
    .option('--json', 'print a JSON line for each difference, and one for the result')
    .action(async (options) => (await import('./verify.ts')).verify(options));
}
