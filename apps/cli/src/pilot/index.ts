import type { Command } from 'commander';
import { addLoopCommand } from './loop.ts';
import { addReportCommands } from './report.ts';
import { addRunCommand } from './run.ts';
import { addTidyCommand } from './tidy.ts';

export function addPilotCommands(program: Command): void {
  addReportCommands(program);
  addRunCommand(program);
  addLoopCommand(program);
  addTidyCommand(program);
}
