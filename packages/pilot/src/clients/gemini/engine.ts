import type { CallSignal, ToolCall } from '../../evidence/calls/tool-call.ts';
import type { Turn, TurnResult } from '../../sdk-types/api.ts';
import { modelTokens, sumTokens, type Tokens } from '../../state/tokens.ts';
import { asRecord } from '../../system/loose-json.ts';
import type { ClientEngine, EngineStream } from '../common/client.ts';
import { readCall } from '../common/tool-calls.ts';
import { tokenCount } from '../common/transcript.ts';
import { TOOLS } from './hooks.ts';

interface Memory {
  sessionId: string;
}

interface Line {
  type: string;
  session_id?: string;
  role?: string;
  content?: string;
  tool_id?: string;
  tool_name?: string;
  parameters?: Record<string, unknown>;
  status?: string;
  output?: string;
  error?: { type?: string; message?: string };
  stats?: { models?: Record<string, unknown> };
}

/** `gemini` with its prompt on stdin. Its approval mode is its own settings and `extraArgs`, and nothing more. */
export const engine: ClientEngine<Memory> = {
  name: 'gemini',
  reportsTokens: true,
  reportsCost: true,
  skipsFolderTrust: false,
  begin: (turn, extraArgs, onSignal) => new GeminiStream(turn, extraArgs, onSignal),
};

/** The errors of a call that never ran. */
const REFUSALS = ['policy_violation', 'tool_not_registered', 'invalid_tool_params', 'stop_execution'];

function tokensOf([model, stats]: [string, unknown]): Tokens {
  const { input_tokens: input, output_tokens: output, total_tokens: total, cached } = asRecord(stats);
  return modelTokens(model, {
    inputTokens: tokenCount(input),
    // Only the total includes the model's thoughts.
    outputTokens: Math.max(tokenCount(output), tokenCount(total) - tokenCount(input)),
    cacheReadTokens: tokenCount(cached),
  });
}

class GeminiStream implements EngineStream {
  readonly argv: string[];
  result: TurnResult | undefined;
  private readonly open = new Map<string | undefined, ToolCall>();
  /** A message arrives in pieces, and ends with the next call or with the turn. */
  private said = '';

  constructor(
    private readonly turn: Turn<Memory>,
    extraArgs: string[],
    private readonly onSignal: (signal: CallSignal) => void,
  ) {
    const resume = turn.memory ? ['--resume', turn.memory.sessionId] : [];
    this.argv = ['gemini', '--output-format', 'stream-json', ...resume, ...extraArgs];
  }

  read(line: Line): void {
    if (line.type === 'init' && line.session_id) this.turn.remember({ sessionId: line.session_id });
    if (line.type === 'message' && line.role === 'assistant') this.said += line.content ?? '';
    if (line.type === 'tool_use') this.readCall(line);
    if (line.type === 'tool_result') this.readToolResult(line);
    if (line.type === 'result') this.readResult(line);
  }

  private endMessage(): string | undefined {
    const text = this.said.trim() || undefined;
    this.said = '';
    if (text) this.turn.run.message('assistant', text);
    return text;
  }

  private readCall({ tool_id: id, tool_name: name = '', parameters: input = {} }: Line): void {
    this.endMessage();
    const call = readCall(TOOLS, { id, name, input }, this.turn.cwd);
    this.open.set(id, call);
    this.onSignal({ kind: 'call.starting', call });
  }

  /** The stream gives no exit code, and calls a command that failed a success. */
  private readToolResult({ tool_id: id, status, output, error }: Line): void {
    const call = this.open.get(id);
    if (!call) return;
    this.open.delete(id);
    if (REFUSALS.includes(error?.type ?? '')) this.onSignal({ kind: 'call.refused', call, byHook: true });
    else this.onSignal({ kind: 'call.finished', call, ending: { succeeded: status === 'success', output } });
  }

  private readResult({ status, error, stats }: Line): void {
    const answer = this.endMessage();
    const usage = sumTokens(Object.entries(stats?.models ?? {}).map(tokensOf));
    this.result = status === 'success' ? { answer, usage } : { status: 'failed', reason: error?.message, usage };
  }
}
