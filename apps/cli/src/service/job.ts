import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { serviceLog } from '../server/log-file.ts';
import type { Job } from './manager.ts';

/** A service gets none of the shell's environment. These are what the server, its Postgres, git and gh go by. */
const CARRIED =
  /^(PATH|LD_LIBRARY_PATH|XDG_(CACHE|CONFIG)_HOME|NODE_EXTRA_CA_CERTS|(DATABASE|REDIS)_URL|PG[A-Z]+|MUSTER_(LOG_LEVEL|RESULT_CEILING|FORGE|WEBHOOK_HOSTS))$/;
/** These name a place, and a service starts in another folder. */
const CARRIED_PATHS = ['MUSTER_PG_BIN', 'MUSTER_PRICES'];

/** The shell is given every path as an argument. Its redirection catches what no logger can, such as a crash of Node. */
const APPEND_TO_LOG =
  'mask=$(umask); umask 077; mkdir -p "$MUSTER_DATA_DIR" && exec >>"$0" 2>&1; umask "$mask"; exec "$@"';

export interface Placement {
  dataDir: string;
  host: string;
  port: number;
}

/** This Node and this program, which are the ones known to work. */
export const ownPrograms = (): string[] => [process.execPath, realpathSync(process.argv[1] as string)];

export function serveJob({ dataDir, host, port }: Placement, programs: string[], env = process.env): Job {
  const carried = Object.entries(env).filter(([name, value]) => value && CARRIED.test(name));
  for (const name of CARRIED_PATHS) if (env[name]) carried.push([name, resolve(env[name])]);
  const job: Job = {
    command: [
      '/bin/sh',
      '-c',
      APPEND_TO_LOG,
      serviceLog(dataDir),
      ...programs,
      'serve',
      `--host=${host}`,
      `--port=${port}`,
    ],
    env: {
      ...(Object.fromEntries(carried) as Job['env']),
      MUSTER_DATA_DIR: dataDir,
    },
  };
  for (const [name, text] of [...Object.entries(job.env), ...job.command.map((word) => [JSON.stringify(word), word])])
    if (/\p{Cc}/u.test(text as string))
      throw new Error(`${name} holds a control character, which a service's file cannot.`);
  return job;
}

export function withoutSecrets({ command, env }: Job): Job {
  const hidden = Object.keys(env).filter((name) => /_URL$|PASSWORD/.test(name));
  return { command, env: { ...env, ...Object.fromEntries(hidden.map((name) => [name, '[hidden]'])) } };
}
