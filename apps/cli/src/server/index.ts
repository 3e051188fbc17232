import { resolve } from 'node:path';
import { dataDir } from '@muster/pilot';
import type { Command } from 'commander';
import { withExample } from '../terminal/example.ts';
import { wholeNumber } from '../terminal/whole-number.ts';
import { runUntilSignal } from './lifetime.ts';

const DEFAULT_PORT = 7420;
const port = wholeNumber(0, 65_535);

export function addServerCommands(program: Command): void {
  withExample(program.command('serve'), 'muster serve', 'muster serve --port 0 --data-dir ./muster-data')
    .description('Run the API and the worker on this machine, with their own Postgres unless DATABASE_URL is set.')
    .option('--port <number>', 'on 127.0.0.1; 0 takes a free one', port, DEFAULT_PORT)
    .option(
      '--data-dir <folder>',
      "for the database and local.json (default: MUSTER_DATA_DIR, else the platform's data folder)",
    )
    .action((options: { port: number; dataDir?: string }) =>
      runUntilSignal(async () => {
        const { startMuster } = await import('./serve.ts');
        const folder = resolve(options.dataDir ?? dataDir());
        const muster = await startMuster({
          dataDir: folder,
          port: options.port,
          databaseUrl: process.env.DATABASE_URL || undefined,
        });
        console.log(`Muster is serving ${muster.local.url}, with its data in ${folder}`);
        return muster;
      }),
    );

  withExample(program.command('api'), 'DATABASE_URL=postgres://db/muster muster api --host 0.0.0.0')
    .description('Run the API alone, on DATABASE_URL. Any number may run.')
    .option('--host <address>', 'to listen on', '127.0.0.1')
    .option('--port <number>', '0 takes a free one', port, DEFAULT_PORT)
    .action((options: { host: string; port: number }) =>
      runUntilSignal(async () => (await import('./processes.ts')).startApiProcess(options.host, options.port)),
    );

  withExample(program.command('worker'), 'DATABASE_URL=postgres://db/muster muster worker')
    .description('Run the worker alone, on DATABASE_URL. Any number may run.')
    .option('--host <address>', 'for the health checks', '127.0.0.1')
    .option('--port <number>', 'answer /healthz and /readyz on this port', port)
    .action((options: { host: string; port?: number }) =>
      runUntilSignal(async () => (await import('./processes.ts')).startWorkerProcess(options.host, options.port)),
    );

  withExample(program.command('migrate'), 'DATABASE_URL=postgres://db/muster muster migrate')
    .description("Bring the database's tables up to date.")
    .action(async () => {
      const applied = await (await import('./processes.ts')).migrateDatabase();
      console.log(applied.length > 0 ? `Applied ${applied.join(', ')}.` : 'The database is up to date.');
    });

  withExample(program.command('mcp'), 'claude mcp add muster -- muster mcp')
    .description("Serve the Lead's tools to a coding client, over MCP on stdio.")
    .option('--pilot', "serve only a Pilot's report_work, which needs no token")
    .action(async ({ pilot }: { pilot?: boolean }) => {
      if (pilot) (await import('../connect/pilot-mcp.ts')).servePilotMcp();
      else (await import('./lead-mcp.ts')).serveLeadMcp();
    });
}
