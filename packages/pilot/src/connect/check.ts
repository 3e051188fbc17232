import { existsSync } from 'node:fs';
import type { Client } from '../clients/common/hook-payload.ts';
import { parseJsonSettings } from '../clients/common/json-settings.ts';
import { installedHooks, reportsAsPilot } from '../clients/common/setup.ts';
import { SETTINGS } from '../clients/list.ts';
import { Spool } from '../delivery/index.ts';
import { dataDir } from '../delivery/locate.ts';
import { type Connection, destinationOf, readConnections } from '../state/connections.ts';
import { hookLogFile } from '../state/hook-log.ts';

export interface SetupCheck {
  name: string;
  ok: boolean;
  detail: string;
  remedy?: string;
}

type Finding = Omit<SetupCheck, 'name'>;

const OVERDUE_MS = 60_000;
const RECENT_MS = 7 * 86_400_000;

/** Looks at the spool, and at each connected client's hooks and trust. It changes nothing and starts no client. */
export async function checkPilotSetup(env: NodeJS.ProcessEnv = process.env): Promise<SetupCheck[]> {
  const dir = dataDir(env);
  let connections: Connection[] = [];
  const listed = attempt('hooks', () => {
    connections = readConnections(dir).filter(reportsAsPilot);
    return { ok: true, detail: 'No client is connected as a Pilot; `muster connect` does that.' };
  });
  const clients = connections.flatMap((connection) => {
    const { client, folder } = connection;
    const where = folder ? `${client}, ${folder}` : client;
    const hooks = attempt(`hooks (${where})`, () => checkHooks(connection, env));
    return hooks.ok ? [hooks, attempt(`trust (${where})`, () => checkTrust(connection, env))] : [hooks];
  });
  return [attempt('spool', () => checkSpool(dir, env)), ...(clients.length > 0 ? clients : [listed])];
}

/** Whether a client started in `checkout` with no terminal would run Muster's hook before each tool. */
export function hooksGuard(client: Client, checkout: string, env: NodeJS.ProcessEnv = process.env): boolean {
  return [undefined, checkout].some((folder) => {
    const connection: Connection = { client, folder, role: 'pilot' };
    // `claude -p` asks for no trust in the folder.
    const trustScope = client === 'codex' ? connection : { ...connection, folder: undefined };
    return attempt('', () => checkHooks(connection, env)).ok && attempt('', () => checkTrust(trustScope, env)).ok;
  });
}

function attempt(name: string, check: () => Finding): SetupCheck {
  try {
    return { name, ...check() };
  } catch (error) {
    return { name, ok: false, detail: (error as Error).message, remedy: 'Mend that, then run `muster connect` again.' };
  }
}

function checkSpool(dir: string, env: NodeJS.ProcessEnv): Finding {
  const { pending, elsewhere, oldestAt, losses, lossFile } = new Spool(
    dir,
    destinationOf(dir, undefined, env).server,
  ).status();
  const waiting = pending + elsewhere;
  if (oldestAt && Date.now() - Date.parse(oldestAt) > OVERDUE_MS) {
    return {
      ok: false,
      detail: `${waiting} events wait to be sent, the oldest since ${oldestAt}.`,
      remedy: `Start the server, and the next hook sends them. ${hookLogFile(dir)} says why the last one could not.`,
    };
  }
  const recent = losses.filter(({ at }) => Date.now() - Date.parse(at) < RECENT_MS);
  if (recent.length === 0)
    return { ok: true, detail: waiting ? `${waiting} events are on their way.` : 'Nothing waits.' };
  const lost = recent.reduce((sum, { count }) => sum + count, 0);
  return {
    ok: false,
    detail: `${lost} events were dropped or refused in the last week. The latest: ${recent.at(-1)?.reason}`,
    remedy: `Read ${lossFile}, and delete it to clear this.`,
  };
}

function checkHooks({ client, folder }: Connection, env: NodeJS.ProcessEnv): Finding {
  const { hooksFile, events } = SETTINGS[client];
  const file = hooksFile(folder, env);
  const installed = installedHooks(parseJsonSettings(file));
  const scope = folder ? ` --repo ${folder}` : '';
  const remedy = `Run \`muster connect ${client}${scope}\` as before, or \`muster disconnect ${client}${scope}\`.`;
  const missing = events.filter((event) => !installed.some((hook) => hook.event === event));
  if (missing.length > 0) return { ok: false, detail: `${file} has no Muster hook for ${missing.join(', ')}.`, remedy };
  const words = String(installed[0]?.entry.command).match(/(?:'[^']*'|\\'|[^\s'])+/g) ?? [];
  const paths = words.slice(0, 2).map((word) => word.replace(/\\(')|'/g, '$1'));
  const gone = paths.find((path) => path.startsWith('/') && !existsSync(path));
  if (gone) return { ok: false, detail: `The hooks in ${file} run ${gone}, which is no longer there.`, remedy };
  return { ok: true, detail: `${events.length} hooks in ${file}.` };
}

function checkTrust({ client, folder }: Connection, env: NodeJS.ProcessEnv): Finding {
  const distrust = SETTINGS[client].distrust(folder, env);
  if (distrust) return { ok: false, ...distrust };
  const perFolder = client === 'claude-code' && !folder;
  return { ok: true, detail: perFolder ? 'Hooks run in each folder that you have trusted.' : 'The hooks are trusted.' };
}
