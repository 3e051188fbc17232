import { randomUUID } from 'node:crypto';
import { isMusterRefusal } from '../../conversation/calls.ts';
import type { CallSignal, ToolCall } from '../../evidence/calls/tool-call.ts';
import type { Turn, TurnResult } from '../../sdk-types/api.ts';
import { NO_TOKENS, type Tokens, type TranscriptCursor } from '../../state/tokens.ts';
import { asRecord, asText } from '../../system/loose-json.ts';
import type { ClientEngine, EngineStream } from '../common/client.ts';
import { readCall } from '../common/tool-calls.ts';
import { asInput, exitCodeIn, TOOLS } from './hooks.ts';
import { type Entry, readTranscript, transcriptOf } from './transcript.ts';

interface Memory {
  sessionId: string;
}

type Data = Record<string, unknown>;

/** `copilot` with its prompt on stdin. Its permissions are its own settings and `extraArgs`, and nothing more. */
export const engine: ClientEngine<Memory> = {
  name: 'copilot',
  reportsTokens: true,
  reportsCost: true,
  skipsFolderTrust: false,
  begin: (turn, extraArgs, onSignal) => new CopilotStream(turn, extraArgs, onSignal),
};

class CopilotStream implements EngineStream {
  readonly argv: string[];
  result: TurnResult | undefined;
  private readonly open = new Map<unknown, ToolCall>();
  /** The stream names its session only at its end, and has no tokens. With an id of Muster's, the transcript is known. */
  private readonly sessionId: string;
  private readonly transcript: string;
  private cursor: TranscriptCursor;
  private answer: string | undefined;
  private failure: string | undefined;

  constructor(
    private readonly turn: Turn<Memory>,
    extraArgs: string[],
    private readonly onSignal: (signal: CallSignal) => void,
  ) {
    this.sessionId = turn.memory?.sessionId ?? randomUUID();
    this.argv = ['copilot', '--output-format', 'json', `--session-id=${this.sessionId}`, ...extraArgs];
    this.transcript = transcriptOf(this.sessionId, process.env);
    this.cursor = { offset: readTranscript(this.transcript).offset, totals: NO_TOKENS };
  }

  read({ type, agentId, data = {}, exitCode }: Entry & { exitCode?: number }): void {
    if (type === 'user.message' && !agentId) this.turn.remember({ sessionId: this.sessionId });
    if (type === 'assistant.message' && !agentId && asText(data.content)) {
      this.answer = String(data.content);
      this.turn.run.message('assistant', this.answer);
    }
    if (type === 'tool.execution_start') this.readCall(data);
    if (type === 'tool.execution_complete') this.readToolResult(data);
    if (type === 'session.error') this.failure = asText(data.message);
    if (type !== 'result') return;
    const usage = this.readTokens();
    this.result = exitCode === 0 ? { answer: this.answer, usage } : { status: 'failed', reason: this.failure, usage };
  }

  private readTokens(): Tokens {
    this.cursor = readTranscript(this.transcript, this.cursor);
    return this.cursor.totals;
  }

  private readCall({ toolCallId: id, toolName: name, arguments: input }: Data): void {
    const call = readCall(TOOLS, { id: asText(id), name: String(name), input: asInput(input) }, this.turn.cwd);
    this.open.set(id, call);
    this.onSignal({ kind: 'call.starting', call });
    // Only a tool call means more spending, so a limit never cuts off an answer that is paid for.
    this.turn.usage(this.readTokens());
  }

  private readToolResult({ toolCallId: id, success, result, error }: Data): void {
    const call = this.open.get(id);
    if (!call) return;
    this.open.delete(id);
    const { code, message } = asRecord(error);
    if (code === 'denied') {
      this.onSignal({ kind: 'call.refused', call, byHook: isMusterRefusal(String(message)) });
      return;
    }
    const { content } = asRecord(result);
    const exitCode = call.mcp ? undefined : exitCodeIn(content);
    const ending = { succeeded: success === true, output: asText(content ?? message), exitCode };
    this.onSignal({ kind: 'call.finished', call, ending });
  }
}
