import { clusterMajor, findBinaries } from '@muster/db/launcher';
import {
  checkPilotSetup,
  dataDir,
  Forge,
  locateServer,
  RequestError,
  readLocalFile,
  readRemotes,
  request,
  type Server,
  type SetupCheck,
} from '@muster/pilot';
import { readInstallation } from '../../service/installed.ts';
import { plural } from '../../terminal/amounts.ts';
import { printable, printableJson } from '../../terminal/printable.ts';
import { currentScreen, hang } from '../../terminal/screen.ts';
import { check, type Finding, faulty, sound } from './check.ts';
import { checkDatabase } from './check-database.ts';
import { diskFinding, dumpsFinding, serviceFinding } from './check-upkeep.ts';

const PATIENCE = { timeoutMs: 5000 };

async function serverFinding(server: Server): Promise<Finding> {
  await request(server, 'GET', '/readyz', PATIENCE);
  // 403 is an answer to a token that is known, though not an ops token.
  const refusal = await request(server, 'GET', '/v1/rebuilds', PATIENCE).catch((error) => error);
  if (refusal instanceof RequestError && refusal.status === 401)
    return faulty(
      `${server.url} does not know the token.`,
      'Get another with `muster token create`, or restart `muster serve`.',
    );
  return sound(`${server.url} is ready.`);
}

/** A Pilot's machine has no database, and a worker's knows no server. A check never creates a cluster. */
async function runChecks(): Promise<SetupCheck[]> {
  const { DATABASE_URL, MUSTER_URL } = process.env;
  const folder = dataDir();
  const checks: SetupCheck[] = [];
  const remotes = MUSTER_URL ? [] : readRemotes(folder);
  for (const { url, runnerToken, leadToken } of remotes) {
    const look = (): Promise<Finding> => serverFinding({ url, token: runnerToken ?? leadToken ?? '' });
    checks.push(
      await check(`server (${url})`, 'Check that machine, and that its server was started with --host.', look),
    );
  }
  if (MUSTER_URL || readLocalFile(folder) || (!DATABASE_URL && remotes.length === 0))
    checks.push(
      await check('server', 'Start `muster serve`, or correct MUSTER_URL and MUSTER_TOKEN.', async () =>
        serverFinding(locateServer('ops')),
      ),
    );
  if (DATABASE_URL) checks.push(...(await checkDatabase()));
  else if (!MUSTER_URL && clusterMajor(folder)) checks.push(...(await checkOwnCluster(folder)));
  else if (!MUSTER_URL && remotes.length === 0)
    checks.push(await check('postgres', 'Run `muster setup`.', binariesFinding));
  if (!MUSTER_URL && (readLocalFile(folder) || readInstallation(folder)))
    checks.push(await check('service', 'Run `muster service install` again.', () => serviceFinding(folder)));
  // Muster works without gh, so its trouble is named and fails nothing.
  const forge = { name: 'pull requests', ...sound(await new Forge(dataDir()).diagnose()) };
  return [...checks, ...(await checkPilotSetup()), forge];
}

async function checkOwnCluster(folder: string): Promise<SetupCheck[]> {
  const remedy = `Check that you can read ${folder}.`;
  const disk = await check('disk', remedy, () => diskFinding(folder));
  const dumps = await check('dumps', remedy, () => dumpsFinding(folder));
  // On a full disk Postgres may be down, and waiting for it would only hide the cause.
  return disk.ok ? [...(await checkDatabase()), disk, dumps] : [disk, dumps];
}

async function binariesFinding(): Promise<Finding> {
  const binaries = findBinaries();
  if (!binaries) throw new Error('Postgres is not installed, and DATABASE_URL is not set.');
  return sound(`Postgres ${binaries.major} is installed; the data folder has no cluster yet.`);
}

function described({ name, ok, detail, remedy }: SetupCheck): string {
  const { width, colors } = currentScreen();
  const line = hang(`${ok ? colors.green('ok  ') : colors.red('FAIL')}  `, printable(`${name}: ${detail}`), width);
  return ok || !remedy ? line : `${line}\n${hang('      ', printable(remedy), width)}`;
}

export async function doctor({ json }: { json?: boolean }): Promise<void> {
  const checks = await runChecks();
  const failed = checks.filter(({ ok }) => !ok).length;
  console.log(json ? printableJson(JSON.stringify({ ok: failed === 0, checks })) : checks.map(described).join('\n'));
  if (failed > 0) throw new Error(`${plural(failed, 'check')} failed.`);
}
