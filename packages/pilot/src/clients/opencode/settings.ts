import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { LEAD_ORDERING_TOOLS } from '../../evidence/calls/tool-call.ts';
import { type Connection, leads, reportsAsPilot } from '../../state/connections.ts';
import { asRecord } from '../../system/loose-json.ts';
import type { ClientSettings, Setup } from '../common/client.ts';
import { editOwnFile, readSettings, type Table } from '../common/edits.ts';
import { hookWords, LEAD_SERVER, LEAD_TIMEOUT_SECONDS, mergeServers } from '../common/setup.ts';
import type { PluginSetup } from './plugin-setup.ts';

// One file of Muster's own loads the plugin, which adds the MCP servers. None of the user's files is edited.

/** OpenCode cuts a result at 50 KiB. */
const LEAD_ARGS = ['--ceiling', '50000'];

const home = (env: NodeJS.ProcessEnv): string =>
  join(env.XDG_CONFIG_HOME || join(env.HOME || homedir(), '.config'), 'opencode');
const loaderFile = (folder: string | undefined, env: NodeJS.ProcessEnv): string =>
  join(folder ? join(folder, '.opencode') : home(env), 'plugins', 'muster.js');

function serversOf(setup: Setup): PluginSetup['mcp'] {
  const servers: Table = {};
  mergeServers(servers, setup, { pilot: {}, lead: { timeout: LEAD_TIMEOUT_SECONDS * 1000 }, leadArgs: LEAD_ARGS });
  return Object.fromEntries(
    Object.entries(servers).map(([name, server]) => {
      const { command, args, env, timeout } = asRecord(server);
      return [name, { type: 'local', command: [command, args].flat(), environment: env, timeout }];
    }),
  );
}

/** OpenCode asks before no tool unless it is told to. A Pilot that also leads must not record its own work on the Lead. */
function permissionsOf(connection: Connection): PluginSetup['permission'] {
  if (!leads(connection)) return {};
  const verdict = connection.allowOrders ? 'allow' : 'ask';
  return {
    ...Object.fromEntries(LEAD_ORDERING_TOOLS.map((tool) => [`${LEAD_SERVER}_${tool}`, verdict])),
    ...(connection.role === 'both' && { [`${LEAD_SERVER}_report_work`]: 'deny' }),
  };
}

function loaderText(setup: Setup, connection: Connection): string {
  const pluginSetup: PluginSetup = {
    plugin: pathToFileURL(join(dirname(setup.program[1]), 'plugins', 'opencode.mjs')).href,
    hook: reportsAsPilot(connection) ? hookWords(setup) : undefined,
    wake: connection.wake,
    transcripts: join(setup.dataDir, 'sessions'),
    mcp: serversOf(setup),
    permission: permissionsOf(connection),
  };
  return `const setup = ${JSON.stringify(pluginSetup, null, 2)};

// If Muster has moved, the agent goes on without it.
export const Muster = (context) => import(setup.plugin).then(({ start }) => start(context, setup), () => ({}));
`;
}

function setupIn(file: string): Partial<PluginSetup> {
  try {
    return JSON.parse(/^const setup = (\{.*?^\});/ms.exec(readSettings(file))?.[1] ?? '{}');
  } catch {
    return {};
  }
}

export const settings: ClientSettings = {
  home,
  repositoryFiles: ['/.opencode/plugins/muster.js'],
  nextSteps: () => [],
  checkTrust: () => ({ ok: true, detail: 'The plugin needs no trust.' }),

  edits(setup) {
    const { folder, env, connection } = setup;
    return editOwnFile(
      loaderFile(folder, env),
      "loads Muster's plugin",
      '//',
      connection && loaderText(setup, connection),
    );
  },

  checkHooks(folder, env) {
    const file = loaderFile(folder, env);
    const { plugin, hook } = setupIn(file);
    if (!plugin || !hook) return { ok: false, detail: `${file} does not load Muster's plugin for a Pilot.` };
    const gone = [...hook.slice(0, 2), fileURLToPath(plugin)].find((path) => !existsSync(path));
    if (gone) return { ok: false, detail: `The plugin in ${file} runs ${gone}, which is no longer there.` };
    return { ok: true, detail: `The plugin is in ${file}.` };
  },
};
