import type { Command } from 'commander';

/** Ends a command's `--help` with calls that a user can copy. */
export function withExample(command: Command, ...calls: string[]): Command {
  return command.addHelpText('after', `\nExample:\n${calls.map((call) => `  ${call}`).join('\n')}`);
}
