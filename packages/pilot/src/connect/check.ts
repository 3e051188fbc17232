import type { Client, Diagnosis } from '../clients/common/client.ts';
import { clientNamed } from '../clients/index.ts';
import { dataDir } from '../delivery/locate.ts';
import { Spool } from '../delivery/spool.ts';
import { type Connection, destinationOf, readConnections, reportsAsPilot } from '../state/connections.ts';
import { hookLogFile } from '../state/hook-log.ts';
import { installedClients } from './plan.ts';

export interface SetupCheck extends Diagnosis {
  name: string;
}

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
  const clients = connections.flatMap((connection) => checkConnection(connection, env));
  return [
    attempt('spool', () => checkSpool(dir, env)),
    ...(clients.length > 0 ? clients : [listed]),
    ...checkBorrowers(connections, env),
  ];
}

/** A client need not be connected to run the hooks of one that is. */
function checkBorrowers(connections: Connection[], env: NodeJS.ProcessEnv): SetupCheck[] {
  const folders = [...new Set(connections.flatMap(({ folder }) => folder ?? []))];
  return installedClients(env).flatMap(({ name, settings }) =>
    folders
      .map((folder) =>
        attempt(
          `borrowed hooks (${name}, ${folder})`,
          () => settings.checkBorrowedHooks?.(folder) ?? { ok: true, detail: '' },
        ),
      )
      .filter(({ ok }) => !ok),
  );
}

/** Whether a client started in `checkout` with no terminal would run Muster's hook before each tool. */
export function hooksGuard(
  { can, settings, engine }: Client,
  checkout: string,
  env: NodeJS.ProcessEnv = process.env,
): boolean {
  const installedIn = (folder: string | undefined): boolean =>
    attempt('', () => settings.checkHooks(folder, env)).ok &&
    attempt('', () => settings.checkTrust(engine.skipsFolderTrust ? undefined : folder, env)).ok;
  return can.deny && [undefined, checkout].some(installedIn);
}

function checkConnection({ client, folder }: Connection, env: NodeJS.ProcessEnv): SetupCheck[] {
  const where = folder ? `${client}, ${folder}` : client;
  const settings = clientNamed(client)?.settings;
  if (!settings) {
    return [
      {
        name: `hooks (${where})`,
        ok: false,
        detail: 'This release does not know the client.',
        remedy: 'Upgrade Muster.',
      },
    ];
  }
  const scope = folder ? ` --repo ${folder}` : '';
  const remedy = `Run \`muster connect ${client}${scope}\` as before, or \`muster disconnect ${client}${scope}\`.`;
  const hooks = attempt(`hooks (${where})`, () => settings.checkHooks(folder, env));
  return hooks.ok
    ? [hooks, attempt(`trust (${where})`, () => settings.checkTrust(folder, env))]
    : [{ remedy, ...hooks }];
}

function attempt(name: string, check: () => Diagnosis): SetupCheck {
  try {
    return { name, ...check() };
  } catch (error) {
    return { name, ok: false, detail: (error as Error).message, remedy: 'Mend that, then run `muster connect` again.' };
  }
}

function checkSpool(dir: string, env: NodeJS.ProcessEnv): Diagnosis {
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
