import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Connection } from '../../state/connections.ts';
import { asRecord } from '../../system/loose-json.ts';
import { type ClientSettings, LONGEST_WAIT_SECONDS, type Setup } from '../common/client.ts';
import type { Table } from '../common/edits.ts';
import { changeTable, editJson, parseJsonSettings } from '../common/json-settings.ts';
import {
  checkHooksFile,
  harmlessHookEntry,
  hookEntry,
  LEAD_SERVER,
  mergeHooks,
  mergeRules,
  mergeServers,
  prefixedAllowRules,
} from '../common/setup.ts';
import { isWithin, switchedOff } from '../common/trusted-folders.ts';
import { EVENTS } from './hooks.ts';

const HOOKED = Object.keys(EVENTS);
/** The events after which a conversation is idle. */
const BEFORE_IDLING = ['SessionStart', 'Stop'];

const home = (env: NodeJS.ProcessEnv): string => env.CLAUDE_CONFIG_DIR || join(env.HOME || homedir(), '.claude');
const stateFile = (env: NodeJS.ProcessEnv): string => join(env.CLAUDE_CONFIG_DIR || dirname(home(env)), '.claude.json');

const hooksFile = (folder: string | undefined, env: NodeJS.ProcessEnv): string =>
  folder ? join(folder, '.claude', 'settings.local.json') : join(home(env), 'settings.json');

/** A Pilot that also leads must not record its own work on the Lead, so the Lead's `report_work` is hidden from it. */
const denyRules = (connection?: Connection): string[] =>
  connection?.role === 'both' ? [`mcp__${LEAD_SERVER}__report_work`] : [];

function hookEntries(setup: Setup, event: string): Table[] {
  const entry = hookEntry(setup);
  const waiter = { ...entry, command: `${entry.command} --wait`, timeout: LONGEST_WAIT_SECONDS, asyncRewake: true };
  // Other clients run a repository's hooks too, and may deny a tool whose hook fails.
  const reporting = setup.folder ? { ...entry, command: harmlessHookEntry(setup).command } : entry;
  return setup.connection?.wake && BEFORE_IDLING.includes(event) ? [reporting, waiter] : [reporting];
}

export const settings: ClientSettings = {
  home,
  repositoryFiles: ['/.claude/settings.local.json'],
  nextSteps: ({ role }) =>
    role === 'lead' ? [] : ['Claude Code runs no hooks in a folder until you accept its trust dialog there.'],
  checkHooks: (folder, env) => checkHooksFile(hooksFile(folder, env), HOOKED),

  // It takes both hooks and MCP servers from the main checkout.
  worktreeEdits: () => [],

  edits(setup) {
    const { folder, env } = setup;
    const stdio = { type: 'stdio' };
    const addServers = (parent: Table): void =>
      changeTable(parent, 'mcpServers', (servers) => mergeServers(servers, setup, { pilot: stdio, lead: stdio }));
    return [
      ...editJson(hooksFile(folder, env), 'hooks and tool permissions', (table) => {
        mergeHooks(table, HOOKED, setup, (event) => hookEntries(setup, event));
        changeTable(table, 'permissions', (permissions) => {
          mergeRules(permissions, 'allow', setup, prefixedAllowRules);
          mergeRules(permissions, 'deny', setup, denyRules);
        });
      }),
      ...editJson(stateFile(env), 'MCP servers', (state) => {
        if (folder) changeTable(state, 'projects', (projects) => changeTable(projects, folder, addServers));
        else addServers(state);
      }),
    ];
  },

  checkTrust(folder, env) {
    const files = [hooksFile(folder, env), hooksFile(undefined, env)];
    const disabling = files.find((file) => parseJsonSettings(file).disableAllHooks === true);
    if (disabling) return switchedOff(disabling, 'disableAllHooks');
    const trusted = Object.entries(asRecord(parseJsonSettings(stateFile(env)).projects)).some(
      ([path, project]) => isWithin(folder ?? '', path) && asRecord(project).hasTrustDialogAccepted,
    );
    if (!folder) return { ok: true, detail: 'Hooks run in each folder that you have trusted.' };
    if (trusted) return { ok: true, detail: 'The hooks are trusted.' };
    return {
      ok: false,
      detail: `${folder} is not trusted yet, so only \`claude -p\` runs hooks there.`,
      remedy: 'Start `claude` there and accept its trust dialog.',
    };
  },
};
