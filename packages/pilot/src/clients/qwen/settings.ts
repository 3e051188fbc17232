import { homedir } from 'node:os';
import { join } from 'node:path';
import { asRecord } from '../../system/loose-json.ts';
import type { ClientSettings } from '../common/client.ts';
import { changeTable, editJson, parseCommentedSettings } from '../common/json-settings.ts';
import {
  checkHooksFile,
  harmlessHookEntry,
  LEAD_TIMEOUT_SECONDS,
  leadOptions,
  mergeHooks,
  mergeRules,
  mergeServers,
  prefixedAllowRules,
} from '../common/setup.ts';
import { folderTrust, isTrustedIn, switchedOff } from '../common/trusted-folders.ts';
import { EVENTS } from './hooks.ts';

const HOOKED = Object.keys(EVENTS);
/** Of a longer result, Qwen Code gives the model only a preview. */
const LEAD_ARGS = ['--ceiling', '25000'];

const home = (env: NodeJS.ProcessEnv): string =>
  (env.QWEN_HOME || '~/.qwen').replace(/^~(?=\/|$)/, () => env.HOME || homedir());
const settingsFile = (folder: string | undefined, env: NodeJS.ProcessEnv): string =>
  join(folder ? join(folder, '.qwen') : home(env), 'settings.json');

export const settings: ClientSettings = {
  home,
  repositoryFiles: ['/.qwen/settings.json'],
  nextSteps: ({ folder }) =>
    folder ? ["Qwen Code starts a repository's MCP servers only once you approve them: start `qwen` there."] : [],
  checkHooks: (folder, env) => checkHooksFile(settingsFile(folder, env), HOOKED, parseCommentedSettings),

  edits(setup) {
    const lead = {
      timeout: LEAD_TIMEOUT_SECONDS * 1000,
      ...leadOptions(setup, { both: { excludeTools: ['report_work'] } }),
    };
    return editJson(
      settingsFile(setup.folder, setup.env),
      'hooks, MCP servers and tool permissions',
      (table) => {
        mergeHooks(table, HOOKED, setup, () => [harmlessHookEntry(setup)]);
        changeTable(table, 'mcpServers', (servers) =>
          mergeServers(servers, setup, { pilot: { alwaysLoadTools: true }, lead, leadArgs: LEAD_ARGS }),
        );
        changeTable(table, 'permissions', (permissions) => mergeRules(permissions, 'allow', setup, prefixedAllowRules));
      },
      parseCommentedSettings,
    );
  },

  checkTrust(folder, env) {
    const files = [settingsFile(folder, env), settingsFile(undefined, env)];
    const disabling = files.find((file) => parseCommentedSettings(file).disableAllHooks === true);
    if (disabling) return switchedOff(disabling, 'disableAllHooks');
    const { security } = parseCommentedSettings(settingsFile(undefined, env));
    const asks = asRecord(asRecord(security).folderTrust).enabled === true;
    if (!folder || !asks) return { ok: true, detail: 'The hooks need no trust.' };
    return folderTrust(isTrustedIn(join(home(env), 'trustedFolders.json'), folder), folder, 'qwen');
  },
};
