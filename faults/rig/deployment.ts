import { fileURLToPath } from 'node:url';
import { createWorkspace, openDatabase, type WorkspaceAccess } from '@muster/db';
import getPort from 'get-port';
import { Program } from './program.ts';

export const MUSTER_BIN = fileURLToPath(new URL('../../dist/muster.cjs', import.meta.url));

export interface Services {
  DATABASE_URL: string;
  REDIS_URL?: string;
}

export type ApiProgram = Program & { url: string };

/** The built program as several processes on one migrated database. */
export interface Deployment {
  apis: ApiProgram[];
  workers: Program[];
  stop(): Promise<void>;
}

async function apiProgram(name: string, env: Services): Promise<ApiProgram> {
  const port = String(await getPort({ host: '127.0.0.1' }));
  const program = new Program(name, [process.execPath, MUSTER_BIN, 'api', '--port', port], { ...env }, /listening/);
  return Object.assign(program, { url: `http://127.0.0.1:${port}` });
}

export async function deploy(env: Services, size: { apis: number; workers: number }): Promise<Deployment> {
  const apis = await Promise.all(Array.from({ length: size.apis }, (_, index) => apiProgram(`API ${index + 1}`, env)));
  const workers = Array.from(
    { length: size.workers },
    (_, index) =>
      new Program(`worker ${index + 1}`, [process.execPath, MUSTER_BIN, 'worker'], { ...env }, /Worker started/),
  );
  const stop = async (): Promise<void> => void (await Promise.all([...apis, ...workers].map((each) => each.stop())));
  await Promise.all([...apis, ...workers].map((each) => each.start())).catch(async (error) => {
    await stop();
    throw error;
  });
  return { apis, workers, stop };
}

export function addWorkspace(databaseUrl: string, name: string): Promise<WorkspaceAccess> {
  const db = openDatabase(databaseUrl, { poolSize: 1 });
  return createWorkspace(db, name).finally(() => db.destroy());
}
