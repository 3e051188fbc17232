import { homedir } from 'node:os';
import { join } from 'node:path';
import { leads } from '../../state/connections.ts';
import { asRecord } from '../../system/loose-json.ts';
import type { ClientSettings, Setup } from '../common/client.ts';
import { type Edit, editOwnFile } from '../common/edits.ts';
import { changeTable, editJson, parseCommentedSettings } from '../common/json-settings.ts';
import {
  checkHooksFile,
  harmlessHookEntry,
  installedHooks,
  LEAD_SERVER,
  LEAD_TIMEOUT_SECONDS,
  leadOptions,
  mergeHooks,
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

/** Lets the Lead read without asking. Gemini CLI takes policies from the user alone, never from a repository. */
function policyEdits({ folder, connection, env }: Setup): Edit[] {
  if (folder) return [];
  const tools = JSON.stringify(unaskedLeadTools(connection));
  const rule = `[[rule]]\nmcpName = "${LEAD_SERVER}"\ntoolName = ${tools}\ndecision = "allow"\npriority = 100\n`;
  const file = join(home(env), 'policies', 'muster.toml');
  return editOwnFile(file, 'tool permissions', '#', leads(connection) ? rule : undefined);
}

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
    const edits = editJson(
      settingsFile(folder, env),
      'hooks and MCP servers',
      (table) => {
        mergeHooks(table, HOOKED, setup, () => [{ ...entry, name: 'muster', timeout: entry.timeout * 1000 }]);
        changeTable(table, 'mcpServers', (servers) =>
          mergeServers(servers, setup, { pilot: { trust: true }, lead, leadArgs: LEAD_ARGS }),
        );
      },
      parseCommentedSettings,
    );
    return [...edits, ...policyEdits(setup)];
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
