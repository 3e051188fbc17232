import { resolve } from 'node:path';
import { dataDir } from '@muster/pilot';
import { InvalidArgumentError, Option } from 'commander';

export const dataDirOption = (): Option =>
  new Option(
    '--data-dir <folder>',
    "for the database and local.json (default: MUSTER_DATA_DIR, else the platform's data folder)",
  );

export const folderOf = (options: { dataDir?: string }): string => resolve(options.dataDir ?? dataDir());

/** Node takes an empty host for every address, which an unset shell variable must not bring about. */
export const hostOption = (): Option =>
  new Option('--host <address>', 'to listen on; 0.0.0.0 lets other machines in, without TLS').argParser((typed) => {
    const host = typed.trim().replace(/^\[(.*)\]$/, '$1');
    if (/^([\w.-]+|[\da-f.]*:[\da-f.]*:[\da-f:.]*)$/i.test(host)) return host;
    throw new InvalidArgumentError('Give an address or a host name, with no scheme or port.');
  });
