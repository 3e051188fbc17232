import { constants } from 'node:os';
import type { Command } from 'commander';
import { withExample } from '../terminal/example.ts';
import { type AgentOptions, agentOf, type WorkOptions, withAgentOptions, withWorkOptions } from './options.ts';

/** Node ignores SIGPIPE and takes SIGUSR1 for its debugger, and the others would dump this process's core. */
const RAISED_AGAIN = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGKILL'];

export function addRunCommand(program: Command): void {
  const run = program
    .command('run')
    .description('run any program as a Pilot, passing on its exit code and signals')
    .argument('<command...>', 'the program and its arguments, after --')
    .option('--objective <text>', 'what the run is for (default: the command)')
    .passThroughOptions()
    .action(async (argv: string[], options: AgentOptions & WorkOptions & { objective?: string }) => {
      const { workKeyOf, wrapProgram } = await import('@muster/pilot');
      const { objective, work, title, url } = options;
      const workItem = work ? { key: workKeyOf(work), title, url } : undefined;
      const end = await wrapProgram(argv, { ...agentOf(options), objective, workItem });
      process.exitCode = typeof end === 'number' ? end : 128 + constants.signals[end];
      if (typeof end === 'string' && RAISED_AGAIN.includes(end)) process.kill(process.pid, end);
    });
  withExample(withWorkOptions(withAgentOptions(run)), 'muster run --work 218 -- ./fix-cart.sh --verbose');
}
