import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { MUSTER_BIN, Program, until } from '../../faults/rig/index.ts';

/** A Lead with nobody below it yet, and the token with which a machine reports to it. */
export interface Lead {
  runnerToken: string;
  /** Nothing, where the tool refuses or does not exist. */
  ask<Reply>(tool: string, args: object): Promise<Reply | undefined>;
}

export interface Server {
  url: string;
  hireLead(): Promise<Lead>;
  stop(): Promise<unknown>;
}

/** Starts the built `muster serve`, with a Postgres of its own in `folder`. */
export async function startServer(folder: string): Promise<Server> {
  const env = { PATH: process.env.PATH, HOME: folder, MUSTER_FORGE: 'off', MUSTER_PG_BIN: process.env.MUSTER_PG_BIN };
  const dataDir = join(folder, 'server');
  const program = new Program(
    'muster serve',
    [process.execPath, MUSTER_BIN, 'serve', '--port', '0', '--data-dir', dataDir],
    env,
    /./,
  );
  const stop = (): Promise<unknown> => program.stop('SIGTERM');
  await program.start();
  const { url, opsToken } = await until('muster serve is ready', async () => {
    const local: { url: string; opsToken: string } = JSON.parse(readFileSync(join(dataDir, 'local.json'), 'utf8'));
    return (await fetch(`${local.url}/readyz`)).ok && local;
  }).catch(async (error) => {
    await stop();
    throw new Error(`${error.message}\n${program.output}`);
  });

  async function post<Body>(route: string, token: string, sent: object): Promise<Body> {
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    const response = await fetch(url + route, { method: 'POST', headers, body: JSON.stringify(sent) });
    if (!response.ok && response.status !== 404)
      throw new Error(`${route} gave ${response.status}: ${await response.text()}`);
    return (await response.json()) as Body;
  }

  async function hireLead(): Promise<Lead> {
    const { instanceId, token } = await post<{ instanceId: string; token: string }>('/v1/instances', opsToken, {
      name: 'Lead',
    });
    const runner = await post<{ token: string }>('/v1/tokens', opsToken, { kind: 'runner', instanceId });
    return {
      runnerToken: runner.token,
      async ask(tool, args) {
        const reply = await post<{ success?: boolean; content: string }>(
          `/v1/instances/${instanceId}/tools/${tool}`,
          token,
          args,
        );
        return reply.success ? JSON.parse(reply.content) : undefined;
      },
    };
  }

  return { url, hireLead, stop };
}
