import type { Command } from 'commander';
import { addSetupCommand } from './setup.ts';

export function addPeopleCommands(program: Command): void {
  addSetupCommand(program);
}
