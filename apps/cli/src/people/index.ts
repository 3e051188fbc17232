import type { Command } from 'commander';
import { addDemoCommand } from '../demo/command.ts';
import { addEventsCommand } from './events.ts';
import { addSetupCommand } from './setup.ts';
import { addStatusCommand } from './status/command.ts';
import { addTokenCommand } from './token.ts';
import { addToolCommand } from './tool.ts';
import { addWorkspaceCommand } from './workspace.ts';

export function addPeopleCommands(program: Command): void {
  addSetupCommand(program);
  addDemoCommand(program);
  addStatusCommand(program);
  addToolCommand(program);
  addEventsCommand(program);
  addTokenCommand(program);
  addWorkspaceCommand(program);
}
