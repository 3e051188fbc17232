import { runStreaming } from '../../loop/client-engine.ts';
import { ToolCalls } from '../../loop/streamed-calls.ts';
import type { Engine, Turn, TurnResult, Usage } from '../../sdk-types/api.ts';

interface Conversation {
  sessionId: string;
  /** After a resume the client reports the cost of the whole conversation. */
  costUsd: number;
}

interface Tokens {
  input_tokens?: number;
  cache_creation_input_tokens?: number;
  cache_read_input_tokens?: number;
  output_tokens?: number;
}

interface Block {
  type: string;
  text?: string;
  id?: string;
  name?: string;
  input?: Record<string, unknown>;
  tool_use_id?: string;
  content?: string | Block[];
  is_error?: boolean;
}

interface Line {
  type: string;
  subtype?: string;
  session_id?: string;
  parent_tool_use_id?: string | null;
  message?: { id?: string; content?: string | Block[]; usage?: Tokens };
  tool_use_result?: { interrupted?: boolean; backgroundTaskId?: string; returnCodeInterpretation?: string };
  tool_result_meta?: { id: string; permission_decision?: { decision: string; source?: string } }[];
  result?: string;
  errors?: string[];
  is_error?: boolean;
  total_cost_usd?: number;
  usage?: Tokens;
  permission_denials?: { tool_name: string }[];
}

/** `claude -p`. Its permissions are its own settings and `extraArgs`, and nothing more. */
export function claudeEngine(extraArgs: string[] = []): Engine<Conversation> {
  return async (turn) => {
    const argv = ['claude', '-p', '--output-format', 'stream-json', '--verbose'];
    if (turn.memory) argv.push('--resume', turn.memory.sessionId);
    if (turn.budgetUsd) argv.push('--max-budget-usd', String(turn.budgetUsd));
    const stream = new ClaudeStream(turn);
    const exit = await runStreaming<Line>([...argv, ...extraArgs], turn, stream.tools, (line) => stream.read(line));
    return stream.result ?? { status: 'failed', reason: exit.account };
  };
}

const blocksOf = (content: string | Block[] | undefined): Block[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : Array.isArray(content) ? content : [];

const inputOf = (tokens: Tokens): number =>
  (tokens.input_tokens ?? 0) + (tokens.cache_creation_input_tokens ?? 0) + (tokens.cache_read_input_tokens ?? 0);

class ClaudeStream {
  readonly tools: ToolCalls;
  result: TurnResult | undefined;
  private readonly counted = new Set<string | undefined>();
  /** Calls of the client's own shell that run to their end, so that their result tells the exit code. */
  private readonly foreground = new Set<string>();
  private readonly tokens = { inputTokens: 0, outputTokens: 0 };
  private readonly costBefore: number;

  constructor(private readonly turn: Turn<Conversation>) {
    this.tools = new ToolCalls(turn);
    this.costBefore = turn.memory?.costUsd ?? 0;
  }

  read(line: Line): void {
    if (line.subtype === 'init' && line.session_id) {
      this.turn.remember({ sessionId: line.session_id, costUsd: this.costBefore });
    }
    if (line.type === 'assistant') this.readAssistant(line);
    if (line.type === 'user') for (const block of blocksOf(line.message?.content)) this.readToolResult(block, line);
    if (line.type === 'result') this.readResult(line);
  }

  private readAssistant({ message, parent_tool_use_id: parent }: Line): void {
    if (message?.usage && !this.counted.has(message.id)) {
      this.counted.add(message.id);
      this.tokens.inputTokens += inputOf(message.usage);
      this.tokens.outputTokens += message.usage.output_tokens ?? 0;
    }
    for (const { type, text, id = '', name = '', input } of blocksOf(message?.content)) {
      if (type === 'text' && text && !parent) this.turn.run.message('assistant', text);
      if (type !== 'tool_use') continue;
      if (name === 'Bash' && !input?.run_in_background) this.foreground.add(id);
      this.tools.begin(id, name, input ?? {});
      // Only a tool call means more spending, so a limit never cuts off an answer that is paid for.
      this.turn.usage({ ...this.tokens });
    }
  }

  private readToolResult({ tool_use_id: id, content, is_error: failed }: Block, line: Line): void {
    if (!id) return;
    const output = blocksOf(content)
      .map((block) => block.text ?? '')
      .join('\n');
    const permission = line.tool_result_meta?.find((meta) => meta.id === id)?.permission_decision;
    const { interrupted, backgroundTaskId, returnCodeInterpretation } = line.tool_use_result ?? {};
    const ranToEnd = this.foreground.delete(id) && !interrupted && !backgroundTaskId && !returnCodeInterpretation;
    const code = failed ? /^Exit code (\d+)/.exec(output)?.[1] : '0';
    if (failed && permission?.decision === 'reject') this.tools.refuse(id, permission.source === 'hook');
    else this.tools.finish(id, { ok: !failed, output, exitCode: ranToEnd && code ? Number(code) : undefined });
  }

  private readResult(line: Line): void {
    const { session_id: sessionId, total_cost_usd: total, usage: tokens = {} } = line;
    if (sessionId && total !== undefined) this.turn.remember({ sessionId, costUsd: total });
    const usage: Usage = {
      inputTokens: Math.max(this.tokens.inputTokens, inputOf(tokens)),
      outputTokens: Math.max(this.tokens.outputTokens, tokens.output_tokens ?? 0),
      costUsd: total !== undefined && total >= this.costBefore ? total - this.costBefore : total,
    };
    const denied = [...new Set(line.permission_denials?.map((denial) => denial.tool_name))];
    const reason = denied.length > 0 ? `Claude Code was denied calls of: ${denied.join(', ')}.` : undefined;
    this.result = line.is_error
      ? { status: 'failed', reason: line.result || line.errors?.join(' ') || line.subtype, usage }
      : { answer: line.result, reason, usage };
  }
}
