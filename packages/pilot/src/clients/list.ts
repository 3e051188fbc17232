import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { claudeCode } from './claude-code/settings.ts';
import { codex } from './codex/settings.ts';
import type { Edit } from './common/edits.ts';
import { CLIENTS, type Client } from './common/hook-payload.ts';
import type { Setup } from './common/setup.ts';

/** Where a client keeps its settings, and what it asks before it runs a hook. */
export interface ClientSettings {
  title: string;
  executable: string;
  events: string[];
  trustStep: string;
  home(env: NodeJS.ProcessEnv): string;
  hooksFile(folder: string | undefined, env: NodeJS.ProcessEnv): string;
  edits(setup: Setup): Edit[];
  /** Why the client would not run the hooks, as far as its files say. */
  distrust(folder: string | undefined, env: NodeJS.ProcessEnv): { detail: string; remedy: string } | undefined;
}

export const SETTINGS: Record<Client, ClientSettings> = { 'claude-code': claudeCode, codex };

export const onPath = (name: string, env: NodeJS.ProcessEnv): string[] =>
  (env.PATH ?? '')
    .split(delimiter)
    .filter(Boolean)
    .map((folder) => join(folder, name))
    .filter(existsSync);

export function installedClients(env: NodeJS.ProcessEnv = process.env): Client[] {
  return CLIENTS.filter((client) => {
    const { home, executable } = SETTINGS[client];
    return existsSync(home(env)) || onPath(executable, env).length > 0;
  });
}
