import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { maskCredentials } from '@muster/domain';

export interface GroupOptions {
  cwd: string;
  env: Record<string, string | undefined>;
  /** Written to stdin, which is then closed. */
  input: string;
  signal: AbortSignal;
  onStdout(text: string): void;
}

export interface Exit {
  code: number | null;
  /** How it ended, with the last of its stderr. */
  account: string;
}

const GRACE_SECONDS = 5;
const STDERR_CHARS = 1000;
const DRAIN_MS = 1000;
/** Its stdin closes when this process dies, however it dies; a line first means that the engine has ended. */
const WATCHDOG = `read _ || { kill -TERM "-$0"; sleep ${GRACE_SECONDS}; kill -KILL "-$0"; }`;

/** Runs a program, with no shell, in a process group of its own. Nothing of the group outlives a stop or this process. */
export async function runInGroup([program = '', ...args]: string[], options: GroupOptions): Promise<Exit> {
  const { cwd, signal } = options;
  signal.throwIfAborted();
  const child = spawn(program, args, { cwd, env: { ...process.env, ...options.env }, detached: true });
  await started(child, program);
  const watchdog = spawn('sh', ['-c', WATCHDOG, String(child.pid)], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  for (const quiet of [watchdog, watchdog.stdin, child.stdin]) quiet.on('error', () => {});
  let stderr = '';
  child.stdout.setEncoding('utf8').on('data', options.onStdout);
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    stderr = (stderr + text).slice(-4 * STDERR_CHARS);
  });
  child.stdin.end(options.input);

  let force: NodeJS.Timeout | undefined;
  const stop = (): void => {
    signalGroup(child, 'SIGTERM');
    force = setTimeout(() => signalGroup(child, 'SIGKILL'), GRACE_SECONDS * 1000);
  };
  if (signal.aborted) stop();
  signal.addEventListener('abort', stop);
  const closed = once(child, 'close');
  const [code, endedBy] = await once(child, 'exit');
  // A server that it left running holds the pipes open.
  await Promise.race([closed, sleep(DRAIN_MS, undefined, { ref: false })]);
  signal.removeEventListener('abort', stop);
  clearTimeout(force);
  if (signal.aborted) signalGroup(child, 'SIGKILL');
  child.stdout.destroy();
  child.stderr.destroy();
  watchdog.stdin.end('\n');
  const how = endedBy ? `was ended by ${endedBy}` : `exited with code ${code}`;
  return { code, account: `${program} ${how}. ${lastLines(stderr)}`.trimEnd() };
}

export async function started(child: ChildProcess, program: string): Promise<void> {
  await once(child, 'spawn').catch(({ code, message }: NodeJS.ErrnoException) => {
    const cause = code === 'ENOENT' ? 'it is not installed, or not on PATH' : message;
    throw Object.assign(new Error(`${program} could not be started: ${cause}.`), { code });
  });
}

/** Masked before the cut, so that the cut leaves no half of a key behind. */
const lastLines = (text: string): string => maskCredentials(text).trim().slice(-STDERR_CHARS);

function signalGroup({ pid }: ChildProcess, signal: NodeJS.Signals): void {
  try {
    if (pid) process.kill(-pid, signal);
  } catch {
    // The group has ended already.
  }
}
