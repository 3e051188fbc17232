import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { LEAD_ORDERING_TOOLS, LEAD_READING_TOOLS } from '../../evidence/calls/tool-call.ts';
import { type Connection, leads, reportsAsPilot } from '../../state/connections.ts';
import { asRecord } from '../../system/loose-json.ts';
import { type ClientSettings, LONGEST_WAIT_SECONDS, type Setup } from '../common/client.ts';
import type { Table } from '../common/edits.ts';
import { changeList, changeTable, editJson, parseJsonSettings } from '../common/json-settings.ts';
import { checkHooksFile, hookEntry, LEAD_SERVER, mergeHooks, mergeServers, PILOT_SERVER } from '../common/setup.ts';
import { EVENTS } from './hooks.ts';

const HOOKED = Object.keys(EVENTS);
/** The events after which a conversation is idle. */
const BEFORE_IDLING = ['SessionStart', 'Stop'];

const home = (env: NodeJS.ProcessEnv): string => env.CLAUDE_CONFIG_DIR || join(env.HOME || homedir(), '.claude');
const stateFile = (env: NodeJS.ProcessEnv): string => join(env.CLAUDE_CONFIG_DIR || dirname(home(env)), '.claude.json');

const hooksFile = (folder: string | undefined, env: NodeJS.ProcessEnv): string =>
  folder ? join(folder, '.claude', 'settings.local.json') : join(home(env), 'settings.json');

/** A Pilot that also leads must not record its own work on the Lead, so the Lead's `report_work` is hidden from it. */
function rulesOf(connection?: Connection): Record<'allow' | 'deny', string[]> {
  const tools = leads(connection)
    ? [...LEAD_READING_TOOLS, ...(connection?.allowOrders ? LEAD_ORDERING_TOOLS : [])]
    : [];
  const pilotRules = reportsAsPilot(connection) ? [`mcp__${PILOT_SERVER}__report_work`] : [];
  return {
    allow: [...pilotRules, ...tools.map((tool) => `mcp__${LEAD_SERVER}__${tool}`)],
    deny: connection?.role === 'both' ? [`mcp__${LEAD_SERVER}__report_work`] : [],
  };
}

function mergePermissions(permissions: Table, setup: Setup): void {
  for (const verdict of ['allow', 'deny'] as const) {
    const wanted: unknown[] = rulesOf(setup.connection)[verdict];
    const earlier: unknown[] = rulesOf({ client: 'claude-code', ...setup.previous, role: 'both' })[verdict];
    changeList(permissions, verdict, (rules) => [
      ...rules.filter((rule) => wanted.includes(rule) || !earlier.includes(rule)),
      ...wanted.filter((rule) => !rules.includes(rule)),
    ]);
  }
}

function hookEntries(setup: Setup, event: string): Table[] {
  const entry = hookEntry(setup);
  const waiter = { ...entry, command: `${entry.command} --wait`, timeout: LONGEST_WAIT_SECONDS, asyncRewake: true };
  return setup.connection?.wake && BEFORE_IDLING.includes(event) ? [entry, waiter] : [entry];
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
        changeTable(table, 'permissions', (permissions) => mergePermissions(permissions, setup));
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
    if (disabling) return { ok: false, detail: `${disabling} sets disableAllHooks.`, remedy: 'Remove that setting.' };
    const trusted = Object.entries(asRecord(parseJsonSettings(stateFile(env)).projects)).some(
      ([path, project]) => `${folder}/`.startsWith(`${path}/`) && asRecord(project).hasTrustDialogAccepted,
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
