import { CLIENTS, type Client } from '@muster/pilot';
import { type Command, Option } from 'commander';
import { eitherOf, withExample } from '../terminal/example.ts';
import { wholeNumber } from '../terminal/whole-number.ts';
import { type AgentOptions, agentOf, warn, withAgentOptions } from './options.ts';

interface LoopOptions extends AgentOptions {
  engine?: string;
  maxIterations?: number;
  once?: boolean;
}

const ENGINES = CLIENTS.map(({ engine }) => engine.name);

export function addLoopCommand(program: Command): void {
  const pilot = program
    .command('pilot')
    .description("take the Lead's goals, and drive a coding agent in this checkout")
    .argument('[args...]', `after --: more arguments for ${eitherOf(ENGINES)}, or the whole command`)
    .addOption(new Option('--engine <engine>', '(default: command)').choices([...ENGINES, 'command']))
    .option('--max-iterations <n>', 'for a goal that sets none (default: 10)', wholeNumber(1))
    .option('--once', 'exit after one run')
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
      await serve(client, args, options);
    });
  withExample(
    withAgentOptions(pilot),
    'muster pilot --engine claude -- --permission-mode acceptEdits',
    'muster pilot --engine codex --name Billing -- --sandbox workspace-write',
    'muster pilot -- ./my-agent.sh',
  );
}

async function serve(client: Client | undefined, args: string[], options: LoopOptions): Promise<void> {
  const { chooseEngine, connect } = await import('@muster/pilot');
  const { drive, traits } = chooseEngine(client, args);
  const shutdown = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => shutdown.abort());
  const pilot = await connect({ ...agentOf(options), ...traits });
  const { maxIterations, once } = options;
  try {
    await pilot.serve(drive, { maxIterations, once, signal: shutdown.signal, log: warn });
  } finally {
    await pilot.close();
  }
}
