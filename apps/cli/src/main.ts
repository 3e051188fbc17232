import { Command, CommanderError } from 'commander';
import { version } from '../../../package.json';
import { addBoardCommands } from './board/index.ts';
import { addConnectCommands } from './connect/index.ts';
import { addDemoCommand } from './demo/command.ts';
import { restrainHeapGrowth } from './heap-growth.ts';
import { addToolCommand } from './lead/tool.ts';
import { addEventsCommand } from './ops/events.ts';
import { addOpsCommands } from './ops/index.ts';
import { addSetupCommand } from './ops/setup.ts';
import { addTokenCommand } from './ops/token.ts';
import { addWorkspaceCommand } from './ops/workspace.ts';
import { addPilotCommands } from './pilot/index.ts';
import { addServerCommands } from './server/index.ts';
import { addStatusCommand } from './status/command.ts';
import { withExample } from './terminal/example.ts';
import { printable } from './terminal/printable.ts';
import { addWebhookCommands } from './webhooks/index.ts';

restrainHeapGrowth();

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') console.error(`muster: cannot write the output: ${error.message}`);
  process.exit(error.code === 'EPIPE' ? 0 : 1);
});

const program = withExample(new Command('muster'), 'muster demo', 'muster serve', 'muster status --watch')
  .version(version)
  .description('Supervise a fleet of coding agents.')
  .enablePositionalOptions()
  .exitOverride();

for (const add of [
  addServerCommands,
  addSetupCommand,
  addDemoCommand,
  addStatusCommand,
  addToolCommand,
  addEventsCommand,
  addTokenCommand,
  addWorkspaceCommand,
  addBoardCommands,
  addConnectCommands,
  addPilotCommands,
  addOpsCommands,
  addWebhookCommands,
]) {
  add(program);
}

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    // A connection refused on several addresses comes as an AggregateError with no message of its own.
    const { message } = error instanceof AggregateError && !error.message ? error.errors[0] : (error as Error);
    console.error(`muster: ${String(message).split('\n').map(printable).join('\n')}`);
    process.exitCode = 1;
  }
}
