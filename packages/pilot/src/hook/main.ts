import type { ClientHooks } from '../clients/common/client.ts';
import { logTrouble } from '../state/hook-log.ts';
import { hookArguments } from './arguments.ts';
import { parsePayload, runHook, SEND_DEADLINE_MS } from './run-hook.ts';
import { reportUnreadPayload } from './unread-payload.ts';
import { waitAndWake } from './wake.ts';

const STDIN_PATIENCE_MS = 1000;
/** Merely parsing more could take a hook past its two seconds. */
const MAX_INPUT_BYTES = 8 * 1024 * 1024;

// A hook logs only messages, and every file that it finds missing would cost a stack trace.
Error.stackTraceLimit = 0;

const startedAt = Date.now();
const { dir, scope, wait, session, clientPid } = hookArguments();

/**
 * True after a shell command's result, the payload that takes the longest path.
 * @public The bundle exports it to `start.ts`.
 */
export let ranMostCode = false;

class TooLarge extends Error {
  constructor(readonly head: string) {
    super(`The payload on stdin is over ${MAX_INPUT_BYTES} bytes.`);
  }
}

/** Gives what has come so far if stdin stays open. */
function readInput(): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    const finish = (): void => resolve(new TextDecoder().decode(Buffer.concat(chunks.splice(0))));
    setTimeout(() => setImmediate(finish), STDIN_PATIENCE_MS);
    process.stdin.on('end', finish).on('error', reject);
    process.stdin.on('data', (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes <= MAX_INPUT_BYTES) chunks.push(chunk);
      else reject(new TooLarge(String(chunks[0])));
    });
  });
}

async function main(client: ClientHooks): Promise<number> {
  const { env } = process;
  if (wait) {
    const sessionId = session ?? client.readPayload(parsePayload(await readInput()), env)?.sessionId;
    return sessionId ? waitAndWake({ client, sessionId, dataDir: dir, env, clientPid }) : 0;
  }
  let printed: Promise<unknown> | undefined;
  const print = (reply: string): void => {
    if (reply) printed = new Promise((done) => process.stdout.on('error', done).write(reply, done));
  };
  const input = await readInput().catch(async (error: Error) => {
    const deadline = startedAt + SEND_DEADLINE_MS;
    if (error instanceof TooLarge)
      await reportUnreadPayload({ head: error.head, client: client.name, dataDir: dir, env, deadline });
    throw error;
  });
  const call = { client, input, dataDir: dir, scope, env, startedAt, print };
  const signal = await runHook(call).finally(() => printed);
  ranMostCode = signal?.kind === 'call.finished' && signal.call.command !== undefined;
  return 0;
}

/** Any other exit code would show the user an error, and 2 would block the agent. */
function giveUp(error: Error): never {
  logTrouble(dir, error.message);
  process.exit(0);
}

/**
 * The whole of a hook's process.
 * @public Each client's bundle calls it with that client's `hooks`.
 */
export function serveHook(client: ClientHooks): void {
  process.on('uncaughtException', giveUp);
  main(client).then((code) => process.exit(code), giveUp);
}
