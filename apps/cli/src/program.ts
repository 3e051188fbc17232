import { Command } from 'commander';
import { version } from '../../../package.json';
import { addBoardCommands } from './board/index.ts';
import { addConfigCommand } from './config/command.ts';
import { addConnectCommands } from './connect/index.ts';
import { addDemoCommand } from './demo/command.ts';
import { addToolCommand } from './lead/tool.ts';
import { addEventsCommand } from './ops/events.ts';
import { addOpsCommands } from './ops/index.ts';
import { addSetupCommand } from './ops/setup.ts';
import { addTokenCommand } from './ops/token.ts';
import { addWorkspaceCommand } from './ops/workspace.ts';
import { addPilotCommands } from './pilot/index.ts';
import { addServerCommands } from './server/index.ts';
import { addServiceCommands } from './service/index.ts';
import { addStatusCommand } from './status/command.ts';
import { withExample } from './terminal/example.ts';
import { addWebhookCommands } from './webhooks/index.ts';
import { addWorkCommands } from './work/command.ts';

/** Every command of `muster`, with its flags and help. */
export function buildProgram(): Command {
  const program = withExample(new Command('muster'), 'muster demo', 'muster serve', 'muster status --watch')
    .version(version)
    .description('Supervise a fleet of coding agents.')
    .enablePositionalOptions()
    .exitOverride();

  for (const add of [
    addServerCommands,
    addServiceCommands,
    addSetupCommand,
    addDemoCommand,
    addStatusCommand,
    addWorkCommands,
    addToolCommand,
    addConfigCommand,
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

  return program;
}
