import { accessSync, constants, statSync } from 'node:fs';
import { basename, delimiter, resolve } from 'node:path';
import { claudeEngine } from '../clients/claude-code/engine.ts';
import { codexEngine } from '../clients/codex/engine.ts';
import { hooksGuard } from '../connect/check.ts';
import { findCheckout } from '../evidence/git/index.ts';
import type { ConnectOptions, Engine } from '../sdk-types/api.ts';
import { commandEngine } from './command-engine.ts';

export type EngineName = 'claude' | 'codex' | 'command';

export interface ChosenEngine {
  drive: Engine;
  /** What the Lead is told of it. */
  traits: Pick<ConnectOptions, 'engine' | 'reportsCost' | 'reportsTokens' | 'enforcesAuthority'>;
}

/** `args` are added to a client's own, or are the whole command. A missing program is found now, before any goal is taken. */
export function chooseEngine(name: EngineName, args: string[]): ChosenEngine {
  const program = name === 'command' ? (args[0] ?? '') : name;
  if (!isRunnable(program)) throw new Error(`${program} is not installed, or not on PATH.`);
  if (name === 'command') {
    const traits = { engine: basename(program), reportsCost: false, reportsTokens: false, enforcesAuthority: false };
    return { drive: commandEngine(args), traits };
  }
  const client = name === 'claude' ? 'claude-code' : 'codex';
  const enforcesAuthority = hooksGuard(client, findCheckout(process.cwd()));
  const traits = { engine: client, reportsCost: name === 'claude', reportsTokens: true, enforcesAuthority };
  return { drive: (name === 'claude' ? claudeEngine(args) : codexEngine(args)) as Engine, traits };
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
