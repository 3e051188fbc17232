import { accessSync, constants, statSync } from 'node:fs';
import { basename, delimiter, resolve } from 'node:path';
import type { ConnectOptions, Engine } from '../sdk/api.ts';
import { claudeEngine } from './claude.ts';
import { codexEngine } from './codex.ts';
import { commandEngine } from './command.ts';

export type EngineName = 'claude' | 'codex' | 'command';

export interface ChosenEngine {
  drive: Engine;
  /** What the Lead is told of it. */
  traits: Pick<ConnectOptions, 'engine' | 'reportsCost' | 'reportsTokens'>;
}

/** `args` are added to a client's own, or are the whole command. A missing program is found now, before any goal is taken. */
export function chooseEngine(name: EngineName, args: string[]): ChosenEngine {
  const program = name === 'command' ? (args[0] ?? '') : name;
  if (!isRunnable(program)) throw new Error(`${program} is not installed, or not on PATH.`);
  if (name === 'claude') {
    const traits = { engine: 'claude-code', reportsCost: true, reportsTokens: true };
    return { drive: claudeEngine(args) as Engine, traits };
  }
  const traits = { engine: basename(program), reportsCost: false, reportsTokens: name === 'codex' };
  return { drive: name === 'codex' ? (codexEngine(args) as Engine) : commandEngine(args), traits };
}

function isRunnable(program: string): boolean {
  const folders = program.includes('/') ? ['.'] : (process.env.PATH ?? '').split(delimiter);
  return folders.some((folder) => {
    try {
      accessSync(resolve(folder, program), constants.X_OK);
      return statSync(resolve(folder, program)).isFile();
    } catch {
      return false;
    }
  });
}
