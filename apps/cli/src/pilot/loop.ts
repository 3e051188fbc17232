import { CLIENTS, type Client } from '@muster/pilot';
import { type Command, Option } from 'commander';
import { eitherOf, withExample } from '../terminal/example.ts';
import { interruption } from '../terminal/interruption.ts';
import { wholeNumber } from '../terminal/whole-number.ts';
import { type AgentOptions, agentOf, warn, withAgentOptions } from './options.ts';

interface LoopOptions extends AgentOptions {
  engine?: string;
  maxIterations?: number;
  once?: boolean;
  pool?: number;
  setup?: string;
  worktrees?: string;
}

const LARGEST_POOL = 64;
const ENGINES = CLIENTS.map(({ engine }) => engine.name);

export function addLoopCommand(program: Command): void {
  const pilot = program
    .command('pilot')
    .description("take the Lead's goals, and drive a coding agent in this checkout")
    .argument('[args...]', `after --: more arguments for ${eitherOf(ENGINES)}, or the whole command`)
    .addOption(new Option('--engine <engine>', '(default: command)').choices([...ENGINES, 'command']))
    .option('--max-iterations <n>', 'for a goal that sets none (default: 10)', wholeNumber(1))
    .option('--once', 'exit after one run')
    .addOption(
      new Option('--pool <n>', 'run up to n goals at once, each in a worktree and branch of its own')
        .argParser(wholeNumber(1, LARGEST_POOL))
        .conflicts('instance'),
    )
    .option('--setup <command>', 'with --pool: a shell command to run in each new worktree')
    .option('--worktrees <folder>', 'with --pool: where they go (default: CHECKOUT.worktrees, beside the checkout)')
    .passThroughOptions()
    .action(async (args: string[], options: LoopOptions) => {
      const client = CLIENTS.find(({ engine }) => engine.name === options.engine);
      if (!client && args.length === 0) {
        pilot.error(`error: give ${ENGINES.map((name) => `--engine ${name}, `).join('')}or a command after --`);
      }
      const meant = CLIENTS.find(({ executable }) => executable === args[0]);
      if (!options.engine && meant) {
        pilot.error(`error: use --engine ${meant.engine.name}, or --engine command to run it as a plain program`);
      }
      if (!options.pool && (options.setup ?? options.worktrees))
        pilot.error('error: --setup and --worktrees need --pool');
      await serve(client, args, options);
    });
  withExample(
    withAgentOptions(pilot),
    'muster pilot --engine claude -- --permission-mode acceptEdits',
    'muster pilot --engine codex --name Billing -- --sandbox workspace-write',
    "muster pilot --pool 3 --setup 'npm ci' --engine claude -- --permission-mode acceptEdits",
    'muster pilot -- ./my-agent.sh',
  );
}

async function serve(client: Client | undefined, args: string[], options: LoopOptions): Promise<void> {
  const { chooseEngine, serveAlone, servePool } = await import('@muster/pilot');
  const { drive, traits } = chooseEngine(client, args);
  const { maxIterations, once, pool: size, setup, worktrees: folder } = options;
  const agent = { ...agentOf(options), ...traits };
  const serving = { maxIterations, once, signal: interruption(), log: warn };
  await (size ? servePool(drive, agent, serving, { size, setup, folder }) : serveAlone(drive, agent, serving));
}
