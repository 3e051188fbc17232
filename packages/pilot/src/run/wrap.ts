import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { basename } from 'node:path';
import { isatty } from 'node:tty';
import { shellCall } from '../evidence/calls/tool-call.ts';
import { quoteForShell } from '../evidence/shell/arguments.ts';
import { identify } from '../reporter/identity.ts';
import { LiveAgent } from '../reporter/live-agent.ts';
import { findSite } from '../reporter/site.ts';
import type { ConnectOptions, WorkItem } from '../sdk-types/api.ts';
import { started } from '../system/process-group.ts';

export interface Wrapping extends ConnectOptions {
  objective?: string;
  workItem?: WorkItem;
}

/** An exit code, or the signal that ended the program. */
export type ProgramEnd = number | NodeJS.Signals;

const PASSED_ON = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP', 'SIGUSR2'] as const;
const INTERRUPTIONS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/** Runs a program as one run, on this process's own terminal and streams. */
export async function wrapProgram(argv: string[], wrapping: Wrapping): Promise<ProgramEnd> {
  const [program = '', ...args] = argv;
  const command = argv.map(quoteForShell).join(' ');
  const site = findSite(wrapping);
  const pilot = new LiveAgent(site, await identify(wrapping, site), { engine: basename(program), ...wrapping });
  let received: NodeJS.Signals | undefined;
  let passOn = (_signal: NodeJS.Signals): void => {};
  const onSignal = (signal: NodeJS.Signals): void => {
    received = signal;
    passOn(signal);
  };
  for (const signal of PASSED_ON) process.on(signal, onSignal);
  try {
    const run = await pilot.startRun(wrapping.objective ?? command, { workItem: wrapping.workItem });
    await run.follow(shellCall(command, site.cwd));
    if (received) return await run.end('cancelled', { stopReason: `Ended by ${received}.` }).then(() => received ?? 1);
    run.onTreeChange = () => run.progress('Files changed');
    run.acts.begin({ command, cwd: site.cwd });
    const startedAt = Date.now();
    const child = spawn(program, args, { stdio: 'inherit', env: { ...process.env, ...run.env } });
    // A terminal sends Ctrl-C and Ctrl-\ to the child itself, and many programs take a second one as "quit now".
    passOn = (signal) => void ((isatty(0) && (signal === 'SIGINT' || signal === 'SIGQUIT')) || child.kill(signal));
    const failure = await started(child, program).catch((error: NodeJS.ErrnoException) => error);
    if (failure) {
      pilot.warn(failure.message);
      await run.end('failed', { stopReason: failure.message });
      return failure.code === 'ENOENT' ? 127 : 126;
    }
    const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
    const exitCode = code ?? 128 + constants.signals[signal];
    await run.programEnded({ command, cwd: site.cwd, exitCode, startedAt });
    const interrupted = INTERRUPTIONS.includes(signal ?? received ?? '');
    const stopReason = code === null ? `Ended by ${signal}.` : `Exit code ${code}.`;
    await (code === 0 ? run.end() : run.end(interrupted ? 'cancelled' : 'failed', { stopReason }));
    return code ?? signal;
  } finally {
    await pilot.close();
    for (const signal of PASSED_ON) process.off(signal, onSignal);
  }
}
