import type { Command } from 'commander';
import { addEventsCommand } from './events.ts';
import { addSetupCommand } from './setup.ts';
import { addStatusCommand } from './status/command.ts';
import { addTokenCommand } from './token.ts';
import { addToolCommand } from './tool.ts';

export function addPeopleCommands(program: Command): void {
  addSetupCommand(program);
  addStatusCommand(program);
  addToolCommand(program);
  addEventsCommand(program);
  addTokenCommand(program);
}
