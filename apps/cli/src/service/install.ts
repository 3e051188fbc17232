import fs from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { clusterMajor, holdDataFolder, requireBinaries } from '@muster/db/launcher';
import { localFilePath, readLocalFile } from '@muster/pilot';
import { DEFAULT_HOST, DEFAULT_PORT, exposureWarning } from '../server/address.ts';
import { serviceLog } from '../server/log-file.ts';
import {
  currentManager,
  type Installation,
  installationFile,
  readInstallation,
  servesFolder,
  serviceStatus,
} from './installed.ts';
import { ownPrograms, type Placement, serveJob, withoutSecrets } from './job.ts';
import { type CommandLine, type Manager, run } from './manager.ts';

const START_PATIENCE_MS = 60_000;

const wouldRun = (commands: CommandLine[]): string[] => commands.map((command) => `Would run: ${command.join(' ')}`);

function mustRun(commands: CommandLine[]): void {
  for (const command of commands) {
    const { ok, output } = run(command);
    if (!ok) throw new Error(`\`${command.join(' ')}\` failed: ${output}`);
  }
}

function requireManager({ name, probe }: Manager): void {
  const { ok, output } = run(probe);
  if (!ok)
    throw new Error(
      `Your user's ${name} cannot be reached (${output}), so nothing was installed. ` +
        'Log in directly rather than through su or sudo, or run `muster serve` under a supervisor of your own.',
    );
}

/** launchd returns before the job has drained, and refuses to load it again until then. */
async function stop(manager: Manager): Promise<void> {
  const complaints = manager.stop.map(run).filter(({ ok }) => !ok);
  for (const deadline = Date.now() + START_PATIENCE_MS; manager.state().running; await sleep(200))
    if (complaints[0] || Date.now() > deadline)
      throw new Error(`The service did not stop. ${complaints[0]?.output ?? ''}`);
}

/** A server writes `local.json` once it is serving. */
async function untilServing(manager: Manager, dataDir: string, written: () => boolean): Promise<void> {
  const began = Date.now();
  while (!written()) {
    await sleep(250);
    const waited = Date.now() - began;
    if (waited < 2000 || (waited < START_PATIENCE_MS && manager.state().running)) continue;
    const log = serviceLog(dataDir);
    const lastLine = fs.existsSync(log) ? fs.readFileSync(log, 'utf8').trim().split('\n').at(-1) : '';
    throw new Error(
      `The service is installed, but Muster is not serving yet. ${manager.name} goes on trying; see ${log}.\n${lastLine}`.trim(),
    );
  }
}

/** Installing again keeps the earlier host and port, unless others are given. */
export async function install(dataDir: string, options: Partial<Placement> & { dryRun?: boolean }): Promise<void> {
  const manager = currentManager();
  const earlier = readInstallation(dataDir);
  const installation: Installation = {
    host: options.host ?? earlier?.host ?? DEFAULT_HOST,
    port: options.port ?? earlier?.port ?? DEFAULT_PORT,
    programs: ownPrograms(),
  };
  const job = serveJob({ dataDir, ...installation }, installation.programs);
  const lingering = manager.outliveLogout ? [manager.outliveLogout] : [];
  const warning = exposureWarning(installation.host);
  if (warning) console.error(warning);
  if (options.dryRun)
    return console.log(
      [
        `Would write ${manager.file}:\n`,
        manager.define(withoutSecrets(job)),
        ...wouldRun([...lingering, ...manager.start]),
      ].join('\n'),
    );

  requireManager(manager);
  if (!job.env.DATABASE_URL) requireBinaries(clusterMajor(dataDir));
  if (servesFolder(manager, dataDir)) await stop(manager);
  else if (fs.existsSync(manager.file))
    throw new Error(`${manager.file} serves another data folder. Run \`muster service uninstall\` first.`);
  // Refuses while a server in some terminal has the folder.
  holdDataFolder(dataDir)();

  fs.mkdirSync(dirname(manager.file), { recursive: true });
  // DATABASE_URL may hold a password.
  fs.writeFileSync(`${manager.file}.new`, manager.define(job), { mode: 0o600, flush: true });
  fs.renameSync(`${manager.file}.new`, manager.file);
  fs.writeFileSync(installationFile(dataDir), `${JSON.stringify(installation, null, 2)}\n`, { flush: true });
  const writtenAt = (): number | undefined => fs.statSync(localFilePath(dataDir), { throwIfNoEntry: false })?.mtimeMs;
  const before = writtenAt();
  lingering.map(run);
  mustRun(manager.start);
  await untilServing(manager, dataDir, () => writtenAt() !== before);
  const { detail, remedy } = serviceStatus(dataDir);
  console.log(
    [`Muster is serving ${readLocalFile(dataDir)?.url}, from ${manager.file}.`, detail, remedy]
      .filter(Boolean)
      .join('\n'),
  );
}

/** Lingering stays on, since other services may rely on it. */
export async function uninstall(dataDir: string, { dryRun }: { dryRun?: boolean }): Promise<void> {
  const manager = currentManager();
  if (!fs.existsSync(manager.file)) return console.log('The service is not installed.');
  if (dryRun)
    return console.log(
      [...wouldRun(manager.stop), `Would remove ${manager.file}`, ...wouldRun(manager.forget)].join('\n'),
    );
  await stop(manager);
  if (servesFolder(manager, dataDir)) fs.rmSync(installationFile(dataDir), { force: true });
  fs.rmSync(manager.file);
  manager.forget.map(run);
  console.log('The service is stopped and removed. Its data folder, with the database and the dumps, is as it was.');
}
