import fs from 'node:fs';
import { join } from 'node:path';
import { serviceLog } from '../server/log-file.ts';
import type { Placement } from './job.ts';
import { launchd } from './launchd.ts';
import type { Manager } from './manager.ts';
import { systemd } from './systemd.ts';

/** How the service of a data folder was installed. */
export interface Installation extends Omit<Placement, 'dataDir'> {
  programs: string[];
}

export interface ServiceStatus {
  installed: boolean;
  running: boolean;
  detail: string;
  /** Present where something is wrong. */
  remedy?: string;
}

export const currentManager = (): Manager => (process.platform === 'darwin' ? launchd() : systemd());
export const installationFile = (dataDir: string): string => join(dataDir, 'service.json');

/** A user has one service, which may be another data folder's. */
export const servesFolder = (manager: Manager, dataDir: string): boolean =>
  fs.existsSync(manager.file) &&
  fs.readFileSync(manager.file, 'utf8').includes(manager.variable('MUSTER_DATA_DIR', dataDir));

export function readInstallation(dataDir: string): Installation | undefined {
  const file = installationFile(dataDir);
  return fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : undefined;
}

export function serviceStatus(dataDir: string): ServiceStatus {
  const manager = currentManager();
  if (!servesFolder(manager, dataDir)) {
    const detail = fs.existsSync(manager.file)
      ? `Not installed for ${dataDir}; ${manager.file} serves another data folder.`
      : 'Not installed. `muster service install` keeps the server running without a terminal.';
    return { installed: false, running: false, detail };
  }
  const { running, detail, gap } = manager.state();
  const status = (text: string, remedy?: string): ServiceStatus => ({ installed: true, running, detail: text, remedy });
  const gone = readInstallation(dataDir)?.programs.find((program) => !fs.existsSync(program));
  if (gone) return status(`It starts ${gone}, which is gone.`, 'Run `muster service install` again.');
  if (!running)
    return status(
      `It is installed, but not running (${manager.name}: ${detail}).`,
      `Read ${serviceLog(dataDir)}, and run \`muster service install\` again.`,
    );
  const described = `It is running under ${manager.name}, and logs to ${serviceLog(dataDir)}.`;
  return gap ? status(`${described} ${gap.cause}`, gap.remedy) : status(described);
}
