import { existsSync, readlinkSync } from 'node:fs';
import { attempt } from './attempt.ts';
import { isWithin, namesIn } from './files.ts';

/** Only Linux tells where other processes stand. */
export const showsProcesses = (): boolean => existsSync('/proc/self/cwd');

/** The id of a process that stands in a folder, or below it. */
export const processIn = (folder: string): string | undefined =>
  namesIn('/proc').find((name) => /^\d+$/.test(name) && isWithin(folderOfProcess(name), folder));

const folderOfProcess = (pid: string): string => attempt(() => readlinkSync(`/proc/${pid}/cwd`)) ?? '';
