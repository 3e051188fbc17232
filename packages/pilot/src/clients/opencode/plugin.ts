import { asRecord, asText } from '../../system/loose-json.ts';
import { type PluginSetup, SESSION_VARIABLE } from './plugin-setup.ts';
import { type Api, type Part, Relay, type ToolInput, type ToolOutput } from './relay.ts';

// OpenCode has no command hooks. This runs inside it, and passes what happens there to Muster's hook.

interface Context {
  client: Api;
  directory: string;
}

type Hooks = Record<string, (...args: never[]) => unknown>;

/** The folders that are reported already. The user's plugin and a repository's are both loaded, and only one may report. */
function reportedFolders(): Set<string> {
  const shared = globalThis as { musterReportedFolders?: Set<string> };
  shared.musterReportedFolders ??= new Set();
  return shared.musterReportedFolders;
}

function configure(config: { mcp?: Record<string, object>; permission?: unknown }, setup: PluginSetup): void {
  for (const [name, server] of Object.entries(setup.mcp))
    config.mcp = { ...config.mcp, [name]: { ...config.mcp?.[name], ...server } };
  const rules = asText(config.permission) ? { '*': config.permission } : asRecord(config.permission);
  const added = Object.entries(setup.permission).filter(([tool]) => rules[tool] !== 'deny');
  config.permission = { ...rules, ...Object.fromEntries(added) };
}

/** @public The file that `muster connect` writes among OpenCode's plugins calls it. */
export function start({ client, directory }: Context, setup: PluginSetup): Hooks {
  if (!setup.hook || reportedFolders().has(directory)) return { config: async (config) => configure(config, setup) };
  reportedFolders().add(directory);
  const relay = new Relay(client, directory, { ...setup, hook: setup.hook });
  return {
    async config(config: { mcp?: Record<string, object> }) {
      configure(config, setup);
      relay.servers = Object.keys(config.mcp ?? {});
    },
    'chat.message': ({ sessionID }: { sessionID: string }, { parts }: { parts: Part[] }) =>
      relay.prompt(sessionID, parts),
    'tool.execute.before': (call: ToolInput, { args }: { args: unknown }) => relay.beforeCall(call, args),
    'tool.execute.after': (call: ToolInput, output?: ToolOutput) => relay.afterCall(call, output),
    async 'shell.env'({ sessionID }: { sessionID?: string }, { env }: { env: Record<string, string> }) {
      if (sessionID) env[SESSION_VARIABLE] = await relay.conversationId(sessionID);
    },
    event: ({ event }: { event: { type: string; properties?: unknown } }) =>
      relay.event(event.type, asRecord(event.properties)),
    async dispose() {
      reportedFolders().delete(directory);
      await relay.close();
    },
  };
}
