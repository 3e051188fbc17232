import { createHash } from 'node:crypto';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { asRecord } from '../../system/loose-json.ts';
import type { ClientSettings, Setup } from '../common/client.ts';
import type { Edit, Table } from '../common/edits.ts';
import { editJson, parseJsonSettings } from '../common/json-settings.ts';
import {
  checkHooksFile,
  installedHooks,
  LEAD_TIMEOUT_SECONDS,
  leadOptions,
  mergeHooks,
  mergeServers,
} from '../common/setup.ts';
import { EVENTS } from './hooks.ts';
import { editTomlServers, parseTomlSettings } from './toml-settings.ts';

const HOOKED = Object.keys(EVENTS);

const home = (env: NodeJS.ProcessEnv): string => env.CODEX_HOME || join(env.HOME || homedir(), '.codex');
const inScope = (folder: string | undefined, env: NodeJS.ProcessEnv): string =>
  folder ? join(folder, '.codex') : home(env);
const hooksFile = (folder: string | undefined, env: NodeJS.ProcessEnv): string =>
  join(inScope(folder, env), 'hooks.json');

/** What Codex records when the user approves a hook. It is only ever compared here, never written. */
function reviewHash(event: string, { command, timeout }: Table): string {
  const definition = { event_name: event, hooks: [{ async: false, command, timeout, type: 'command' }] };
  return `sha256:${createHash('sha256').update(JSON.stringify(definition)).digest('hex')}`;
}

const REVIEW_STEP =
  'Codex runs no hook until you have reviewed it: start `codex` and trust the hooks that it lists. ' +
  'Until then `codex exec` skips them without a word.';

function serverEdits(setup: Setup): Edit[] {
  const { folder, env } = setup;
  const lead = {
    tool_timeout_sec: LEAD_TIMEOUT_SECONDS,
    ...leadOptions(setup, {
      both: { disabled_tools: ['report_work'] },
      allowOrders: { default_tools_approval_mode: 'approve' },
    }),
  };
  return editTomlServers(join(inScope(folder, env), 'config.toml'), 'MCP servers', (servers) =>
    mergeServers(servers, setup, { pilot: {}, lead }),
  );
}

export const settings: ClientSettings = {
  home,
  repositoryFiles: ['/.codex/hooks.json', '/.codex/config.toml'],
  checkHooks: (folder, env) => checkHooksFile(hooksFile(folder, env), HOOKED),

  nextSteps({ folder, role }, env, dryRun) {
    const reviewed = role === 'lead' || (!dryRun && settings.checkTrust(folder, env).ok);
    return [
      ...(reviewed ? [] : [REVIEW_STEP]),
      ...(folder ? ["Codex reads a repository's settings only once you trust the folder."] : []),
    ];
  },

  edits: (setup) => [
    ...editJson(hooksFile(setup.folder, setup.env), 'hooks', (table) => mergeHooks(table, HOOKED, setup)),
    ...serverEdits(setup),
  ],
  // It takes hooks from the main checkout, but MCP servers from the worktree.
  worktreeEdits: serverEdits,

  checkTrust(folder, env) {
    const file = hooksFile(folder, env);
    const { hooks, projects } = parseTomlSettings(join(home(env), 'config.toml'));
    const reviews = asRecord(asRecord(hooks).state);
    if (folder && asRecord(asRecord(projects)[folder]).trust_level === 'untrusted') {
      return {
        ok: false,
        detail: `Codex ignores ${file}: you chose not to trust the folder.`,
        remedy: 'Trust it in Codex.',
      };
    }
    const untrusted = installedHooks(parseJsonSettings(file)).filter(({ event, position, entry }) => {
      const name = event.replace(/(?<=.)[A-Z]/g, '_$&').toLowerCase();
      const review = asRecord(reviews[`${file}:${name}:${position}`]);
      return review.enabled === false || review.trusted_hash !== reviewHash(name, entry);
    });
    if (untrusted.length === 0) return { ok: true, detail: 'The hooks are trusted.' };
    return {
      ok: false,
      detail: `Codex skips ${untrusted.length} of Muster's hooks in ${file}: not reviewed, changed since, or disabled.`,
      remedy: `Start \`codex\`${folder ? ` in ${folder}` : ''} and trust the hooks that it lists.`,
    };
  },
};
