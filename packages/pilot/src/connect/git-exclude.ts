import { resolve } from 'node:path';
import { type Edit, readSettings } from '../clients/common/edits.ts';
import type { Client } from '../clients/common/hook-payload.ts';
import { runGit } from '../evidence/git/run-git.ts';

const HEADING = "# Added by `muster connect`: holds this machine's paths";
const LOCAL_FILES: Record<Client, string[]> = {
  'claude-code': ['/.claude/settings.local.json'],
  codex: ['/.codex/hooks.json', '/.codex/config.toml'],
};

/** Keeps the settings out of the agent's next `git add -A`, and out of its dirty files. */
export async function excludeFromGit(folder: string, clients: Client[], wanted: boolean): Promise<Edit[]> {
  const path = await runGit(folder, ['rev-parse', '--git-path', 'info/exclude'], Date.now() + 5000).catch(() => '');
  if (!path) return [];
  const file = resolve(folder, path.trimEnd());
  const before = readSettings(file);
  let text = before;
  for (const entry of clients.flatMap((client) => LOCAL_FILES[client].map((name) => `${HEADING}\n${name}\n`))) {
    if (!wanted) text = text.replace(entry, '');
    else if (!text.includes(entry)) text = text.replace(/(?<=[^\n])$/, '\n') + entry;
  }
  return text === before ? [] : [{ file, subject: 'keeps those files out of git', text }];
}
