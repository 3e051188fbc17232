import type { Command } from 'commander';

export function addPilotCommands(_program: Command): void {}
