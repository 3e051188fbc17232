import type { Turn } from '../sdk-types/api.ts';
import { type Exit, runInGroup } from '../system/process-group.ts';
import type { ToolCalls } from './streamed-calls.ts';

/** A longer line is a tool's huge output, and is dropped as it arrives. */
const LONGEST_LINE = 16 * 1024 * 1024;

/** Runs a client that prints one JSON event a line. What it began and never finished is recorded with no verdict. */
export async function runStreaming<Line>(
  argv: string[],
  turn: Turn<unknown>,
  tools: ToolCalls,
  onLine: (line: Line) => void,
): Promise<Exit> {
  const { enforceAuthority, mergeAuthority } = turn.config;
  let partial = '';
  const onStdout = (text: string): void => {
    const [first = '', ...others] = text.split('\n');
    if (partial.length < LONGEST_LINE) partial += first;
    for (const next of others) {
      const line = parseLine<Line>(partial);
      partial = next;
      if (line) onLine(line);
    }
  };
  const env = {
    ...turn.run.env,
    // Tells hooks beneath that the stream is reported already, and which authority to hold the client to.
    MUSTER_ENGINE_STREAM: '1',
    MUSTER_ENFORCE_AUTHORITY: enforceAuthority ? mergeAuthority : undefined,
  };
  const exit = await runInGroup(argv, { cwd: turn.cwd, env, input: turn.prompt, signal: turn.signal, onStdout });
  onStdout('\n');
  await tools.settle();
  return exit;
}

function parseLine<Line>(text: string): Line | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
