import type { Command } from 'commander';

export function addOpsCommands(_program: Command): void {}
