import type { Command } from 'commander';
import { withExample } from '../terminal/example.ts';
import { parseMoment } from '../terminal/times.ts';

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

  withExample(program.command('export'), 'muster export --output team.ndjson', 'muster export | gzip > team.ndjson.gz')
    .description("write a workspace's log as NDJSON, without its tokens")
    .option(...WORKSPACE)
    .option('-o, --output <file>', 'write this file, whole or not at all, in place of stdout')
    .action(async (options) => (await import('./export.ts')).exportTo(options));

  withExample(
    program.command('import'),
    'muster import team.ndjson --workspace copy',
    'zcat team.ndjson.gz | muster import -',
  )
    .description('make a workspace from an export, and print its new tokens')
    .argument('<file>', 'made by `muster export`; - for stdin')
    .option('--workspace <name>', 'what to call it (default: the name it had)')
    .option('--keep-unreadable', 'let in events that cannot be decoded; their agents show as degraded')
    .action(async (file, options) => (await import('./import.ts')).importFrom(file, options));

  withExample(program.command('redact'), 'muster redact', 'muster redact --from-file leaked.txt --dry-run')
    .description('erase a leaked text from the log and the views, for good')
    .argument('[text]', 'better left out, since shells keep a history: it is then asked for unseen, or read from stdin')
    .option('--from-file <file>', 'the texts to erase, one a line')
    .option(...WORKSPACE)
    .option('--dry-run', 'only say which events hold it')
    .action(async (text, options, command: Command) => {
      if (text !== undefined && options.fromFile) command.error('error: give a text or --from-file, not both');
      await (await import('./redact.ts')).redact(text, options, command);
    });

  withExample(program.command('prune'), 'muster prune --before 30d --dry-run', 'muster prune --before 2026-08-01')
    .description('drop the bodies of old messages, for good; no status changes')
    .requiredOption('--before <when>', 'an age (30d), a time or a position', (typed) => parseMoment(typed))
    .option(...WORKSPACE)
    .option('--dry-run', 'only say how much would go')
    .action(async (options) => (await import('./prune.ts')).prune(options));

  withExample(program.command('doctor'), 'muster doctor', 'muster doctor --json')
    .description('check the server, Postgres, the queue, the views and the hooks, and say how to mend what is wrong')
    .option('--json', 'print JSON')
    .action(async (options) => (await import('./doctor/doctor.ts')).doctor(options));
}
