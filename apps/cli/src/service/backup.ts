import { resolve } from 'node:path';
import { restoreDump, takeDump } from '@muster/db/dumps';
import { clusterMajor, reachLocalPostgres } from '@muster/db/launcher';
import { localFilePath, readLocalFile } from '@muster/pilot';
import { plural } from '../terminal/amounts.ts';
import { interruption } from '../terminal/interruption.ts';
import { printable } from '../terminal/printable.ts';

function requireOwnCluster(instead: string): void {
  if (process.env.DATABASE_URL)
    throw new Error(
      `DATABASE_URL is set, and this command is for a data folder's own database. Unset it, or use ${instead}.`,
    );
}

export async function dump(dataDir: string): Promise<void> {
  requireOwnCluster('pg_dump');
  if (!clusterMajor(dataDir)) throw new Error(`${dataDir} has no database to dump.`);
  const postgres = await reachLocalPostgres(dataDir);
  console.log(await takeDump(dataDir, postgres.url, interruption()).finally(postgres.stop));
}

export async function restore(dataDir: string, file: string): Promise<void> {
  requireOwnCluster('pg_restore');
  const keptTokens = readLocalFile(dataDir) !== undefined;
  const workspaces = await restoreDump(dataDir, resolve(file), interruption());
  const lines = [
    `Restored into ${dataDir}:`,
    ...workspaces.map(
      ({ name, events, lastEventAt }) =>
        `  ${name}: ${plural(events, 'event')}${lastEventAt ? `, the last at ${lastEventAt.toISOString()}` : ''}`,
    ),
    'Start the server on this folder with `muster serve` or `muster service install`.',
    'Tokens are as they were at the dump: make later ones again, and repeat later revocations and redactions.',
    keptTokens
      ? "This folder's local.json and connections are kept, so this machine's clients go on as before."
      : `The server will write new tokens to ${localFilePath(dataDir)}. Run \`muster connect\` again for this machine's clients.`,
    "Other machines go on by themselves if the server's address is the same.",
  ];
  console.log(lines.map(printable).join('\n'));
}
