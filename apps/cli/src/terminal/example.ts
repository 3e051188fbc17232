import type { Command } from 'commander';

/** Ends a command's `--help` with calls that a user can copy. */
export function withExample(command: Command, ...calls: string[]): Command {
  return command.addHelpText('after', `\nExample:\n${calls.map((call) => `  ${call}`).join('\n')}`);
}

/** "a, b or c". `Intl.ListFormat` would cost every command the loading of its data. */
export const eitherOf = (words: string[]): string => words.join(', ').replace(/, (?=[^,]*$)/, ' or ');
