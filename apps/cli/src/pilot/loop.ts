import type { EngineName } from '@muster/pilot';
import { type Command, Option } from 'commander';
import { withExample } from '../terminal/example.ts';
import { wholeNumber } from '../terminal/whole-number.ts';
import { type AgentOptions, agentOf, warn, withAgentOptions } from './options.ts';

interface LoopOptions extends AgentOptions {
  engine?: EngineName;
  maxIterations?: number;
  once?: boolean;
}

export function addLoopCommand(program: Command): void {
  const pilot = program
    .command('pilot')
    .description("take the Lead's goals, and drive a coding agent in this checkout")
    .argument('[args...]', 'after --: more arguments for claude or codex, or the whole command')
    .addOption(new Option('--engine <engine>', '(default: command)').choices(['claude', 'codex', 'command']))
    .option('--max-iterations <n>', 'for a goal that sets none (default: 10)', wholeNumber(1))
    .option('--once', 'exit after one run')
    .passThroughOptions()
    .action(async (args: string[], options: LoopOptions) => {
      if ((options.engine ?? 'command') === 'command' && args.length === 0) {
        pilot.error('error: give --engine claude, --engine codex, or a command after --');
      }
      if (!options.engine && (args[0] === 'claude' || args[0] === 'codex')) {
        pilot.error(`error: use --engine ${args[0]}, or --engine command to run it as a plain program`);
      }
      await serve(args, options);
    });
  withExample(
    withAgentOptions(pilot),
    'muster pilot --engine claude -- --permission-mode acceptEdits',
    'muster pilot --engine codex --name Billing -- --sandbox workspace-write',
    'muster pilot -- ./my-agent.sh',
  );
}

async function serve(args: string[], options: LoopOptions): Promise<void> {
  const { chooseEngine, connect } = await import('@muster/pilot');
  const { drive, traits } = chooseEngine(options.engine ?? 'command', args);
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
