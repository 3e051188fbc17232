import type { Command } from 'commander';
import { withExample } from '../terminal/example.ts';
import type { ConfigOptions } from './config.ts';

export function addConfigCommand(program: Command): void {
  withExample(
    program.command('config'),
    'muster config --team mergeAuthority=pr enforceAuthority=true',
    'muster config shop',
    'muster config shop maxCostUsd=5 instructions=',
  )
    .description('show or set the rules of an agent or a team, and where each comes from')
    .argument('[words...]', "an agent's name or id, then KEY=VALUE to set or KEY= to clear; with no name, the team")
    .option('--team', 'the defaults for everyone below the named agent, or below the Lead')
    .option('--json', 'print JSON')
    .action(async (words: string[], options: ConfigOptions) => (await import('./config.ts')).config(words, options));
}
