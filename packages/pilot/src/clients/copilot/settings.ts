import { join } from 'node:path';
import { LEAD_ORDERING_TOOLS, LEAD_READING_TOOLS } from '../../evidence/calls/tool-call.ts';
import { reportsAsPilot } from '../../state/connections.ts';
import { asRecord, asRecords } from '../../system/loose-json.ts';
import type { ClientSettings, Setup } from '../common/client.ts';
import type { Table } from '../common/edits.ts';
import {
  changeList,
  changeTable,
  editJson,
  parseCommentedSettings,
  parseJsonSettings,
} from '../common/json-settings.ts';
import {
  checkHookCommands,
  harmlessHookEntry,
  installedHooks,
  isMusterHook,
  LEAD_SERVER,
  LEAD_TIMEOUT_SECONDS,
  mergeServers,
  PILOT_SERVER,
} from '../common/setup.ts';
import { folderTrust, isWithin, switchedOff } from '../common/trusted-folders.ts';
import { EVENTS } from './hooks.ts';
import { home } from './transcript.ts';

const HOOKED = Object.keys(EVENTS);
/** Of a result over 20 KiB, Copilot CLI gives the model only a preview. */
const LEAD_ARGS = ['--ceiling', '20400'];

const hooksFile = (folder: string | undefined, env: NodeJS.ProcessEnv): string =>
  join(folder ? join(folder, '.github') : home(env), 'hooks', 'muster.json');

/** Its hooks stand in plain lists, with no groups. */
function mergeHooks(table: Table, setup: Setup): void {
  const { timeout, ...entry } = harmlessHookEntry(setup);
  const wanted = reportsAsPilot(setup.connection) ? HOOKED : [];
  if (wanted.length > 0) table.version ??= 1;
  changeTable(table, 'hooks', (hooks) => {
    for (const event of new Set([...Object.keys(hooks), ...wanted])) {
      const ours = wanted.includes(event) ? [{ ...entry, timeoutSec: timeout }] : [];
      changeList(hooks, event, (entries) => [...entries.filter((each) => !isMusterHook(each)), ...ours]);
    }
  });
  if (!table.hooks) delete table.version;
}

function mergeMcp(table: Table, setup: Setup): void {
  const stdio = { type: 'stdio', tools: ['*'] };
  // A Pilot that also leads must not record its own work on the Lead.
  const tools = setup.connection?.role === 'both' ? [...LEAD_READING_TOOLS, ...LEAD_ORDERING_TOOLS] : stdio.tools;
  const lead = { ...stdio, tools, timeout: LEAD_TIMEOUT_SECONDS * 1000 };
  changeTable(table, 'mcpServers', (servers) =>
    mergeServers(servers, setup, { pilot: stdio, lead, leadArgs: LEAD_ARGS }),
  );
}

export const settings: ClientSettings = {
  home,
  repositoryFiles: ['/.github/hooks/muster.json', '/.github/mcp.json'],

  nextSteps({ folder, role, allowOrders }) {
    const servers = [...(role === 'lead' ? [] : [PILOT_SERVER]), ...(role === 'pilot' ? [] : [LEAD_SERVER])];
    const options = servers.map((server) => `--allow-tool=${server}`).join(' ');
    return [
      ...(folder ? ["Copilot CLI reads a repository's hooks and MCP servers only once you trust the folder."] : []),
      ...(allowOrders ? ['--allow-orders has no effect on Copilot CLI.'] : []),
      `Copilot CLI asks before Muster's tools that change something, unless you start it with \`${options}\`.`,
    ];
  },

  edits(setup) {
    const { folder, env } = setup;
    const servers = folder ? join(folder, '.github', 'mcp.json') : join(home(env), 'mcp-config.json');
    const parse = folder ? parseJsonSettings : parseCommentedSettings;
    return [
      ...editJson(hooksFile(folder, env), 'hooks', (table) => mergeHooks(table, setup)),
      ...editJson(servers, 'MCP servers', (table) => mergeMcp(table, setup), parse),
    ];
  },

  checkHooks(folder, env) {
    const file = hooksFile(folder, env);
    const installed = Object.entries(asRecord(parseJsonSettings(file).hooks)).flatMap(([event, entries]) =>
      asRecords(entries)
        .filter(isMusterHook)
        .map((entry) => ({ event, entry })),
    );
    return checkHookCommands(file, HOOKED, installed);
  },

  checkBorrowedHooks(folder) {
    const file = join(folder, '.claude', 'settings.local.json');
    const canBlock = installedHooks(parseJsonSettings(file)).some(
      ({ event, entry }) => event === 'PreToolUse' && !String(entry.command).endsWith('|| true'),
    );
    if (!canBlock) return undefined;
    return {
      ok: false,
      detail: `Copilot CLI also runs the hooks in ${file}, and would deny every tool if Node or Muster moved.`,
      remedy: `Run \`muster connect claude-code --repo ${folder}\` as before, which makes them harmless.`,
    };
  },

  checkTrust(folder, env) {
    const config = join(home(env), 'config.json');
    const files = [
      config,
      join(home(env), 'settings.json'),
      ...(folder ? [join(folder, '.github/copilot/settings.json')] : []),
    ];
    const disabling = files.find((file) => parseCommentedSettings(file).disableAllHooks === true);
    if (disabling) return switchedOff(disabling, 'disableAllHooks');
    if (!folder) return { ok: true, detail: 'The hooks need no trust.' };
    const trusted = [parseCommentedSettings(config).trustedFolders ?? []].flat();
    return folderTrust(
      trusted.some((path) => isWithin(folder, String(path))),
      folder,
      'copilot',
    );
  },
};
