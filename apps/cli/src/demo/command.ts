import type { Command } from 'commander';
import { withExample } from '../terminal/example.ts';
import { wholeNumber } from '../terminal/whole-number.ts';
import type { DemoOptions } from './play.ts';

export function addDemoCommand(program: Command): void {
  withExample(program.command('demo'), 'muster demo', 'muster demo --agents 1000 --keep')
    .description("play a small team through a temporary Muster, and ask it an owner's questions")
    .option('--agents <count>', 'the size of the team', wholeNumber(6, 10_000), 6)
    .option('--keep', 'go on serving until Ctrl-C')
    .action(async (options: DemoOptions): Promise<void> => {
      const { playDemo } = await import('./play.ts');
      await playDemo(options);
      // A closed BullMQ worker leaves a timer behind, which would hold the process for five seconds.
      process.stdout.write('', () => process.exit(0));
    });
}
