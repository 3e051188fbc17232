import { afterAll, beforeAll, onTestFinished, vi } from 'vitest';
import { musterBin } from '../support/cli.ts';
import { scratchRepository, type TestMuster } from '../support/index.ts';
import { startWithCli } from '../support/with-cli.ts';

export const MUSTER = `${process.execPath} ${musterBin}`;
export const eventually = <Result>(check: () => Result) => vi.waitFor(check, { timeout: 20_000, interval: 50 });

/** One server for a test file, and a checkout of its own for each test. */
export function team() {
  let muster: TestMuster;
  beforeAll(async () => {
    muster = await startWithCli();
  });
  afterAll(() => muster?.stop());

  return function checkout(name: string) {
    const repo = scratchRepository(name);
    const see = () => muster.lead.see(name);
    return {
      ...repo,
      muster,
      see,
      cli: (args: string[], options = {}) => muster.cli(args, { cwd: repo.dir, ...options }),
      spawn(args: string[], options = {}) {
        const running = muster.spawn(args, { cwd: repo.dir, ...options });
        onTestFinished(async () => {
          running.child.kill();
          await running.done;
        });
        return running;
      },
      /** The data of this agent's events of one type. */
      async logged(type: string) {
        const { instanceId } = await see();
        const events = await muster.allEvents();
        return events.filter((event) => event.instanceId === instanceId && event.type === type).map(({ data }) => data);
      },
      /** Every agent named after this checkout. */
      async agents() {
        const { instances } = (await muster.http('GET', '/v1/instances')).body;
        return instances.map((agent) => agent.name).filter((known) => known.startsWith(name));
      },
    };
  };
}

export const classes = (entry) => Object.fromEntries(entry.repo.files.map((file) => [file.path, file.class]));
