import { CLIENTS, parseHook } from '../clients/common/hook-payload.ts';
import { logTrouble } from '../state/hook-log.ts';
import { hookArguments } from './arguments.ts';
import { runHook } from './run-hook.ts';
import { keepVigil } from './wake.ts';

const STDIN_PATIENCE_MS = 1000;
const MAX_INPUT_BYTES = 32 * 1024 * 1024;

// A hook logs only messages, and every file that it finds missing would cost a stack trace.
Error.stackTraceLimit = 0;

const startedAt = Date.now();
const { client: named, dir, scope, wait, clientPid } = hookArguments();

/** True after a shell command's result, the payload that takes the longest path. */
export let ranMostCode = false;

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
      else reject(new Error(`The payload on stdin is over ${MAX_INPUT_BYTES} bytes.`));
    });
  });
}

async function main(): Promise<number> {
  const client = CLIENTS.find((known) => known === named);
  if (!client) {
    const usage = `Name the client: muster hook ${CLIENTS.join('|')}`;
    console.error(usage);
    throw new Error(usage);
  }
  let printed: Promise<unknown> | undefined;
  const print = (reply: string): void => {
    if (reply) printed = new Promise((done) => process.stdout.on('error', done).write(reply, done));
  };
  const input = await readInput();
  if (wait) return keepVigil({ hook: parseHook(client, input), dataDir: dir, env: process.env, clientPid });
  const call = { client, input, dataDir: dir, scope, env: process.env, startedAt, print };
  await runHook(call).finally(() => printed);
  ranMostCode = input.includes('"PostToolUse"') && input.includes('"Bash"');
  return 0;
}

/** Any other exit code would show the user an error, and 2 would block the agent. */
function giveUp(error: Error): never {
  logTrouble(dir, error.message);
  process.exit(0);
}

process.on('uncaughtException', giveUp);
main().then((code) => process.exit(code), giveUp);
