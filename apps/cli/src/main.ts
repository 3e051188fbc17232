import { Command, CommanderError } from 'commander';
import { addBoardCommands } from './board/index.ts';
import { addConnectCommands } from './connect/index.ts';
import { addOpsCommands } from './ops/index.ts';
import { addPeopleCommands } from './people/index.ts';
import { addPilotCommands } from './pilot/index.ts';
import { addServerCommands } from './server/index.ts';

const program = new Command('muster')
  .description('Supervise a fleet of coding agents.')
  .enablePositionalOptions()
  .exitOverride();

for (const add of [
  addServerCommands,
  addPeopleCommands,
  addBoardCommands,
  addConnectCommands,
  addPilotCommands,
  addOpsCommands,
]) {
  add(program);
}

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else {
    console.error(`muster: ${(error as Error).message}`);
    process.exitCode = 1;
  }
}
