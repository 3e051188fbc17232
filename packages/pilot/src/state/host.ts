import { hostname } from 'node:os';
import { join } from 'node:path';
import { readText, writeWhole } from '../system/files.ts';
import { fingerprint } from '../system/fingerprint.ts';

/**
 * The name that this machine had when it first reported. A laptop's changes with its network, and its agents and
 * checkouts must not. Machines that share a data folder are told apart by their ids, where they have one.
 */
export function lastingHostName(dataDir: string): string {
  try {
    const file = join(dataDir, 'hosts', fingerprint(readText('/etc/machine-id') ?? ''));
    const known = readText(file);
    if (!known) writeWhole(file, hostname());
    return known || hostname();
  } catch {
    return hostname();
  }
}
