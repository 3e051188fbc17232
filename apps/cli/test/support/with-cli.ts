import { musterForTest, startMuster, type Workspace } from '../../../../testing/muster.ts';
import { type CliOptions, runCli, spawnCli } from './cli.ts';

/** Runs the built program against a server in this process, for tests whose subject is a command. */
export function withCli<Served extends Workspace>(served: Served) {
  const within = (options?: CliOptions) => ({
    home: served.home,
    ...options,
    env: { DATABASE_URL: served.databaseUrl, ...options?.env },
  });
  return {
    ...served,
    cli: (args: string[], options?: CliOptions) => runCli(args, within(options)),
    spawn: (args: string[], options?: CliOptions) => spawnCli(args, within(options)),
  };
}

export const musterWithCli = async () => withCli(await musterForTest());

/** The caller stops it. */
export const startWithCli = async () => withCli(await startMuster());
