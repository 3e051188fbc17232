import type { TidiedCheckout } from '@muster/pilot';
import type { Command } from 'commander';
import { plural } from '../terminal/amounts.ts';
import { withExample } from '../terminal/example.ts';
import { printable, printableJson } from '../terminal/printable.ts';

interface TidyOptions {
  json?: boolean;
  remove?: boolean;
}

const verdictOf = ({ removed, removable, gone }: TidiedCheckout): string =>
  (removed && 'removed') || (removable && 'removable') || (gone ? 'gone' : 'kept');

function describe(checkouts: TidiedCheckout[], { remove }: TidyOptions): string {
  if (checkouts.length === 0) return 'No agent has used a checkout on this machine.';
  const lines = checkouts.map(
    (each) => `${verdictOf(each).padEnd(9)}  ${printable(each.path)}\n${' '.repeat(11)}${printable(each.reason)}`,
  );
  const count = checkouts.filter(({ removable }) => removable).length;
  const advice =
    count > 0 && !remove
      ? [`\n\`muster tidy --remove\` deletes ${plural(count, 'worktree')}, and keeps every branch.`]
      : [];
  return ["This machine's checkouts:", ...lines, ...advice].join('\n');
}

export function addTidyCommand(program: Command): void {
  withExample(program.command('tidy'), 'muster tidy', 'muster tidy --remove')
    .description("Look again at this machine's checkouts, report what has landed, and say which worktrees may go.")
    .option('--json', 'print JSON')
    .option('--remove', 'remove the worktrees that are clean, landed and unused')
    .action(async (options: TidyOptions) => {
      const { dataDir, tidy } = await import('@muster/pilot');
      const { checkouts, troubles } = await tidy(dataDir(), { remove: options.remove });
      for (const trouble of troubles) console.error(`muster: ${printable(trouble)}`);
      console.log(options.json ? printableJson(JSON.stringify({ checkouts })) : describe(checkouts, options));
    });
}
