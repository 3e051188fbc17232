import { clusterMajor, findBinaries } from '@muster/db/launcher';
import { checkPilotSetup, dataDir, locateServer, readLocalFile, type SetupCheck } from '@muster/pilot';
import { RequestError, request } from '../../api-client/request.ts';
import { printable, printableJson } from '../../terminal/printable.ts';
import { plural } from '../../terminal/progress-bar.ts';
import { currentScreen, hang } from '../../terminal/screen.ts';
import { check, type Finding, faulty, sound } from './check.ts';
import { checkDatabase } from './check-database.ts';

const PATIENCE = { timeoutMs: 5000 };

async function serverFinding(): Promise<Finding> {
  const server = locateServer('ops');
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
  const checks: SetupCheck[] = [];
  if (MUSTER_URL || !DATABASE_URL || readLocalFile(dataDir()))
    checks.push(await check('server', 'Start `muster serve`, or correct MUSTER_URL and MUSTER_TOKEN.', serverFinding));
  if (DATABASE_URL || (!MUSTER_URL && clusterMajor(dataDir()))) checks.push(...(await checkDatabase()));
  else if (!MUSTER_URL) checks.push(await check('postgres', 'Run `muster setup`.', binariesFinding));
  return [...checks, ...(await checkPilotSetup())];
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
