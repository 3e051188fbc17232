import type { Command } from 'commander';
import { withExample } from '../terminal/example.ts';
import { parseMoment } from '../terminal/times.ts';
import type { DigestOptions, WorkOptions } from './show.ts';

const moment = (typed: string): string | number => parseMoment(typed);
const list = (typed: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...typed.split(',').map((each) => each.trim().toLowerCase().replace(/[ -]/g, '_')),
];

export function addWorkCommands(program: Command): void {
  withExample(program.command('work'), 'muster work', 'muster work --unlanded', 'muster work 218')
    .description('show the work items, the latest to change first, or one item in full')
    .argument('[key]', "an item's key, such as 218, acme/shop#218 or ENG-7")
    .option('--json', 'print JSON')
    .option('--unlanded', 'only work that nobody is on and that has not landed')
    .option('--repo <name>', 'only this repository')
    .option('--state <list>', 'only these states, such as failed,blocked', list)
    .option('--delivery <list>', 'only these deliveries, such as pushed,pr_open', list)
    .option('--agent <name>', 'only what this agent worked on')
    .option('--since <when>', 'only what is running or has changed since a time, an age (12h) or a position', moment)
    .option('--as-of <when>', 'what was known at a time, an age or a position', moment)
    .option('--all', 'every item, and not only the first page')
    .action(async (key: string | undefined, options: WorkOptions): Promise<void> => {
      await (await import('./show.ts')).showWork(key, options);
    });

  withExample(program.command('digest'), 'muster digest', 'muster digest --since 3d')
    .description('show what happened while you were away')
    .option('--since <when>', 'a time, an age or a position (default: 12h)', moment)
    .option('--json', 'print JSON')
    .action(async (options: DigestOptions): Promise<void> => {
      await (await import('./show.ts')).showDigest(options);
    });
}
