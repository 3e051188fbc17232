import { countChars, cutMarker, LIMITS, maskCredentials } from '@muster/domain';
import { LiveRun } from '../reporter/live-run.ts';
import type { Engine } from '../sdk-types/api.ts';
import { runInGroup } from '../system/process-group.ts';

const PROGRESS_EVERY_MS = 10_000;
/** Of a long output, the start is kept and so is the end, where the conclusion and the status line are. */
const HEAD_CHARS = LIMITS.messageChars / 8;
const TAIL_CHARS = LIMITS.messageChars / 2;

/** Any program: the prompt on its stdin, the answer on its stdout, and an exit code other than 0 for failure. */
export function commandEngine(argv: string[], variables: Record<string, string> = {}): Engine {
  return async ({ run, cwd, prompt, signal, objective, iteration }) => {
    let [head, tail, omitted, reportedAt] = ['', '', 0, Date.now()];
    const onStdout = (text: string): void => {
      if (head.length < HEAD_CHARS) head += text;
      else tail += text;
      omitted += countChars(tail.slice(0, -TAIL_CHARS));
      tail = tail.slice(-TAIL_CHARS);
      if (Date.now() - reportedAt < PROGRESS_EVERY_MS) return;
      reportedAt = Date.now();
      run.progress(maskCredentials(text).trimEnd().split('\n').at(-1) ?? '');
    };
    const env = { ...run.env, ...variables, MUSTER_OBJECTIVE: objective, MUSTER_ITERATION: String(iteration) };
    if (run instanceof LiveRun) run.acts.begin({ command: '', cwd });
    const { code, account } = await runInGroup(argv, { cwd, env, input: prompt, signal, onStdout });
    const answer = omitted > 0 ? `${head}${cutMarker(omitted)}\n${tail}` : head + tail;
    return code === 0 ? { answer } : { answer, status: 'failed', reason: account };
  };
}
