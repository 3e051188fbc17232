import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Connection } from '../../state/connections.ts';
import { asRecord } from '../../system/loose-json.ts';
import type { ClientSettings } from '../common/client.ts';
import { changeTable, editJson, parseCommentedSettings } from '../common/json-settings.ts';
import {
  checkHooksFile,
  harmlessHookEntry,
  installedHooks,
  LEAD_SERVER,
  LEAD_TIMEOUT_SECONDS,
  leadOptions,
  mergeHooks,
  mergeRules,
  mergeServers,
  unaskedLeadTools,
} from '../common/setup.ts';
import { folderTrust, isTrustedIn, switchedOff } from '../common/trusted-folders.ts';
import { EVENTS } from './hooks.ts';

const HOOKED = Object.keys(EVENTS);
/** Gemini CLI adds an argument to every tool, and cuts a result at 40,000 characters. */
const LEAD_ARGS = ['--ceiling', '39000', '--ignore-argument', 'wait_for_previous'];

const home = (env: NodeJS.ProcessEnv): string => join(env.GEMINI_CLI_HOME || env.HOME || homedir(), '.gemini');
const settingsFile = (folder: string | undefined, env: NodeJS.ProcessEnv): string =>
  join(folder ? join(folder, '.gemini') : home(env), 'settings.json');

const allowedTools = (connection?: Connection): string[] =>
  unaskedLeadTools(connection).map((tool) => `mcp_${LEAD_SERVER}_${tool}`);

export const settings: ClientSettings = {
  home,
  repositoryFiles: ['/.gemini/settings.json'],
  nextSteps: () => ['Gemini CLI runs no hooks or MCP servers in a folder until you trust it there.'],
  checkHooks: (folder, env) => checkHooksFile(settingsFile(folder, env), HOOKED, parseCommentedSettings),

  edits(setup) {
    const { folder, env } = setup;
    const entry = harmlessHookEntry(setup);
    const lead = {
      timeout: LEAD_TIMEOUT_SECONDS * 1000,
      ...leadOptions(setup, { both: { excludeTools: ['report_work'] }, allowOrders: { trust: true } }),
    };
    return editJson(
      settingsFile(folder, env),
      'hooks, MCP servers and tool permissions',
      (table) => {
        mergeHooks(table, HOOKED, setup, () => [{ ...entry, name: 'muster', timeout: entry.timeout * 1000 }]);
        changeTable(table, 'mcpServers', (servers) =>
          mergeServers(servers, setup, { pilot: { trust: true }, lead, leadArgs: LEAD_ARGS }),
        );
        // A repository's list would take the place of the user's own.
        if (!folder) changeTable(table, 'tools', (tools) => mergeRules(tools, 'allowed', setup, allowedTools));
      },
      parseCommentedSettings,
    );
  },

  checkTrust(folder, env) {
    const user = parseCommentedSettings(settingsFile(undefined, env));
    const ours = installedHooks(parseCommentedSettings(settingsFile(folder, env))).map(({ entry }) => entry.name);
    for (const file of [settingsFile(folder, env), settingsFile(undefined, env)]) {
      const { enabled, disabled } = asRecord(parseCommentedSettings(file).hooksConfig);
      if (enabled === false) return switchedOff(file, 'hooksConfig.enabled to false');
      if (ours.some((name) => [disabled].flat().includes(name))) return switchedOff(file, 'hooksConfig.disabled');
    }
    if (!folder) return { ok: true, detail: 'Hooks run in each folder that you have trusted.' };
    const asks = asRecord(asRecord(user.security).folderTrust).enabled !== false;
    const rules = env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(home(env), 'trustedFolders.json');
    return folderTrust(
      !asks || env.GEMINI_CLI_TRUST_WORKSPACE === 'true' || isTrustedIn(rules, folder),
      folder,
      'gemini',
    );
  },
};
