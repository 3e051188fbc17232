import type { Report } from '@muster/pilot';
import type { Command } from 'commander';
import { withExample } from '../terminal/example.ts';
import { type AgentOptions, agentOf, warn, withAgentOptions } from './options.ts';

/** A subcommand of `muster report`. */
export function reportCommand(parent: Command, name: string, description: string, ...examples: string[]): Command {
  return withExample(withAgentOptions(parent.command(name).description(description)), ...examples);
}

export async function openReport(options: AgentOptions): Promise<Report> {
  const { Report } = await import('@muster/pilot');
  return Report.open(agentOf(options), warn);
}
