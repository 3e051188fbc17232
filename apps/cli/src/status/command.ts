import type { Command } from 'commander';
import { withExample } from '../terminal/example.ts';
import { parseMoment } from '../terminal/times.ts';
import type { StatusOptions } from './show.ts';

export function addStatusCommand(program: Command): void {
  withExample(program.command('status'), 'muster status --watch', 'muster status shop', 'muster status --as-of 14:30')
    .description('show the team, those who need attention first, or one agent in full')
    .argument('[name]', "an agent's name, part of its name, or its id")
    .option('--json', 'print JSON')
    .option('--watch', 'keep it up to date until Ctrl-C')
    .option('--all', "include the subordinates' own subordinates")
    .option('--as-of <when>', 'what was known at a time, an age (15m) or a position', (typed) => parseMoment(typed))
    .action(async (name: string | undefined, options: StatusOptions, command: Command): Promise<void> => {
      if (options.watch && options.asOf !== undefined) command.error('error: --watch cannot be used with --as-of');
      const { showStatus } = await import('./show.ts');
      await showStatus(name, options);
    });
}
