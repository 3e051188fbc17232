import type { Command } from 'commander';
import { withExample } from '../terminal/example.ts';
import { wholeNumber } from '../terminal/whole-number.ts';
import { DEFAULT_HOST, DEFAULT_PORT, exposureWarning } from './address.ts';
import type { ClientHabits } from './lead-mcp.ts';
import { runUntilSignal } from './lifetime.ts';
import { rotateLog, serviceLog } from './log-file.ts';
import { dataDirOption, folderOf, hostOption } from './options.ts';

const port = wholeNumber(0, 65_535);

export function addServerCommands(program: Command): void {
  withExample(program.command('serve'), 'muster serve', 'muster serve --port 0 --data-dir ./muster-data')
    .description('Run the API and the worker on this machine, with their own Postgres unless DATABASE_URL is set.')
    .addOption(hostOption().default(DEFAULT_HOST))
    .option('--port <number>', '0 takes a free one', port, DEFAULT_PORT)
    .addOption(dataDirOption())
    .action((options: { host: string; port: number; dataDir?: string }) =>
      runUntilSignal(async () => {
        const folder = folderOf(options);
        // A service that fails at every start never reaches its upkeep.
        rotateLog(serviceLog(folder));
        const warning = exposureWarning(options.host);
        if (warning) console.error(warning);
        const { startMuster } = await import('./serve.ts');
        const muster = await startMuster({
          dataDir: folder,
          host: options.host,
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
    .option('--pilot', "serve only a Pilot's report_work and ask_lead, which need no token")
    .option('--ceiling <bytes>', 'the largest result that the client hands its model whole', wholeNumber(4000))
    .option('--ignore-argument <name>', "an argument that the client adds to every tool's own")
    .action(async ({ pilot, ...client }: { pilot?: boolean } & ClientHabits) => {
      if (pilot) (await import('../connect/pilot-mcp.ts')).servePilotMcp();
      else (await import('./lead-mcp.ts')).serveLeadMcp(client);
    });
}
