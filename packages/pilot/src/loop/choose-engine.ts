import { accessSync, constants, statSync } from 'node:fs';
import { basename, delimiter, resolve } from 'node:path';
import type { Client } from '../clients/common/client.ts';
import { hooksGuard } from '../connect/check.ts';
import { findCheckout } from '../evidence/git/checkout.ts';
import type { ConnectOptions, Engine } from '../sdk-types/api.ts';
import { clientEngine } from './client-engine.ts';
import { commandEngine } from './command-engine.ts';

interface ChosenEngine {
  drive: Engine;
  /** What the Lead is told of it. */
  traits: Pick<ConnectOptions, 'engine' | 'reportsCost' | 'reportsTokens' | 'enforcesAuthority'>;
}

/**
 * `args` are added to the client's own or, with no client, are the whole command. A missing program is found now,
 * before any goal is taken.
 */
export function chooseEngine(client: Client | undefined, args: string[]): ChosenEngine {
  const program = client?.executable ?? args[0] ?? '';
  if (!isRunnable(program)) throw new Error(`${program} is not installed, or not on PATH.`);
  if (!client) {
    const traits = { engine: basename(program), reportsCost: false, reportsTokens: false, enforcesAuthority: false };
    // A run may be in another worktree, which lacks a script that is not committed.
    const found = program.includes('/') ? resolve(program) : program;
    return { drive: commandEngine([found, ...args.slice(1)]), traits };
  }
  const { reportsCost, reportsTokens } = client.engine;
  const enforcesAuthority = hooksGuard(client, findCheckout(process.cwd()));
  return {
    drive: clientEngine(client.engine, args),
    traits: { engine: client.name, reportsCost, reportsTokens, enforcesAuthority },
  };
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
