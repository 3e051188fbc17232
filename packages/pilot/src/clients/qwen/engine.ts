import { isMusterRefusal } from '../../conversation/calls.ts';
import type { CallSignal, ToolCall } from '../../evidence/calls/tool-call.ts';
import type { Turn, TurnResult } from '../../sdk-types/api.ts';
import { addTokens, NO_TOKENS, requestTokens } from '../../state/tokens.ts';
import { asRecord, asRecords, asText } from '../../system/loose-json.ts';
import type { ClientEngine, EngineStream } from '../common/client.ts';
import { exitCodeInReport } from '../common/shell-report.ts';
import { outputOf, readCall } from '../common/tool-calls.ts';
import { tokenCount } from '../common/transcript.ts';
import { TOOLS } from './hooks.ts';

interface Memory {
  sessionId: string;
}

interface Line {
  type: string;
  subtype?: string;
  session_id?: string;
  parent_tool_use_id?: string | null;
  message?: { model?: unknown; content?: unknown; usage?: Record<string, unknown> };
  result?: string;
  is_error?: boolean;
  error?: { message?: string };
}

/** `qwen` with its prompt on stdin. Its approval mode is its own settings and `extraArgs`, and nothing more. */
export const engine: ClientEngine<Memory> = {
  name: 'qwen',
  reportsTokens: true,
  reportsCost: true,
  skipsFolderTrust: false,
  begin: (turn, extraArgs, onSignal) => new QwenStream(turn, extraArgs, onSignal),
};

const NOT_PERMITTED = /^Qwen Code requires permission to use/;

class QwenStream implements EngineStream {
  readonly argv: string[];
  result: TurnResult | undefined;
  private readonly open = new Map<unknown, ToolCall>();
  private tokens = NO_TOKENS;

  constructor(
    private readonly turn: Turn<Memory>,
    extraArgs: string[],
    private readonly onSignal: (signal: CallSignal) => void,
  ) {
    const resume = turn.memory ? ['--resume', turn.memory.sessionId] : [];
    this.argv = ['qwen', '--output-format', 'stream-json', ...resume, ...extraArgs];
  }

  read(line: Line): void {
    if (line.subtype === 'init' && line.session_id) this.turn.remember({ sessionId: line.session_id });
    if (line.type === 'assistant') this.readAssistant(line);
    if (line.type === 'user') for (const block of asRecords(line.message?.content)) this.readToolResult(block);
    if (line.type !== 'result') return;
    this.result = line.is_error
      ? { status: 'failed', reason: line.error?.message ?? line.subtype, usage: this.tokens }
      : { answer: line.result, usage: this.tokens };
  }

  private readAssistant({ message = {}, parent_tool_use_id: parent }: Line): void {
    const { input_tokens: input, output_tokens: output, cache_read_input_tokens: cached } = message.usage ?? {};
    const counts = {
      inputTokens: tokenCount(input),
      outputTokens: tokenCount(output),
      cacheReadTokens: tokenCount(cached),
    };
    this.tokens = addTokens(this.tokens, requestTokens(message.model, counts));
    for (const { type, text, id, name, input } of asRecords(message.content)) {
      if (type === 'text' && asText(text) && !parent) this.turn.run.message('assistant', String(text));
      if (type !== 'tool_use') continue;
      const call = readCall(TOOLS, { id: asText(id), name: String(name), input: asRecord(input) }, this.turn.cwd);
      this.open.set(id, call);
      this.onSignal({ kind: 'call.starting', call });
      // Only a tool call means more spending, so a limit never cuts off an answer that is paid for.
      this.turn.usage(this.tokens);
    }
  }

  private readToolResult({ tool_use_id: id, content, is_error: failed }: Record<string, unknown>): void {
    const call = this.open.get(id);
    if (!call) return;
    this.open.delete(id);
    const output = outputOf(content);
    if (failed && (isMusterRefusal(output) || NOT_PERMITTED.test(output))) {
      this.onSignal({ kind: 'call.refused', call, byHook: isMusterRefusal(output) });
      return;
    }
    // The stream gives only the output of a command that did not fail, be it finished or sent to the background.
    const exitCode = failed ? exitCodeInReport(content) : undefined;
    this.onSignal({ kind: 'call.finished', call, ending: { succeeded: !failed, output, exitCode } });
  }
}
