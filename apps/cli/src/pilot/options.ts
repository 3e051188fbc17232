import { countChars, LIMITS } from '@muster/domain';
import type { ConnectOptions, Report } from '@muster/pilot';
import { type Command, InvalidArgumentError } from 'commander';
import { withExample } from '../terminal/example.ts';
import { printable } from '../terminal/printable.ts';

export interface AgentOptions {
  name?: string;
  instance?: string;
}

export interface WorkOptions {
  work?: string;
  title?: string;
  url?: string;
}

export const warn = (message: string): void => console.error(`muster: ${printable(message)}`);

function shortText(maxChars: number): (typed: string) => string {
  return (typed) => {
    if (typed.trim() !== '' && countChars(typed) <= maxChars) return typed.trim();
    throw new InvalidArgumentError(`Give 1 to ${maxChars} characters.`);
  };
}

export const identifier = shortText(LIMITS.idChars);

export function withAgentOptions(command: Command): Command {
  return command
    .option('--name <name>', "the agent's name (default: the checkout's folder)", shortText(LIMITS.nameChars))
    .option('--instance <id>', 'report as this registered agent', identifier);
}

export function withWorkOptions(command: Command): Command {
  return command
    .option('--work <key>', 'the issue or ticket in hand: 42, "#42", ENG-7', identifier)
    .option('--title <text>', "the work item's title")
    .option('--url <url>', "the work item's address")
    .hook('preAction', () => {
      const { work, title, url } = command.opts<WorkOptions>();
      if (!work && (title || url)) command.error('error: --title and --url describe a work item; give --work too');
    });
}

export const agentOf = ({ name, instance }: AgentOptions): ConnectOptions => ({
  name,
  instanceId: instance,
  onWarning: warn,
});

/** A subcommand of `muster report`. */
export function reportCommand(parent: Command, name: string, description: string, ...examples: string[]): Command {
  return withExample(withAgentOptions(parent.command(name).description(description)), ...examples);
}

export async function openReport(options: AgentOptions): Promise<Report> {
  const { Report } = await import('@muster/pilot');
  return Report.open(agentOf(options), warn);
}
