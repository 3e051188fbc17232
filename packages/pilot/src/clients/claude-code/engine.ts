import { resolve } from 'node:path';
import type { CallSignal, ToolCall } from '../../evidence/calls/tool-call.ts';
import { readLine } from '../../evidence/shell/simple-commands.ts';
import type { Turn, TurnResult, Usage } from '../../sdk-types/api.ts';
import { addTokens, modelTokens, NO_TOKENS, sumTokens, type Tokens } from '../../state/tokens.ts';
import { asRecord, asText } from '../../system/loose-json.ts';
import type { ClientEngine, EngineStream } from '../common/client.ts';
import { outputOf, readCall } from '../common/tool-calls.ts';
import { tokenCount } from '../common/transcript.ts';
import { exitCodeOfFailure, ranToEnd, TOOLS } from './hooks.ts';
import { type MessageUsage, tokensOf } from './transcript.ts';

interface Memory {
  sessionId: string;
  /** After a resume the client reports the cost and the tokens of the whole conversation. */
  costUsd: number;
  tokens?: Tokens;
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
  message?: { id?: string; model?: string; content?: string | Block[]; usage?: MessageUsage };
  tool_use_result?: unknown;
  tool_result_meta?: { id: string; permission_decision?: { decision: string; source?: string } }[];
  result?: string;
  errors?: string[];
  is_error?: boolean;
  total_cost_usd?: number;
  usage?: MessageUsage;
  modelUsage?: Record<string, Record<string, unknown>>;
  permission_denials?: { tool_name: string }[];
}

/** `claude -p`. Its permissions are its own settings and `extraArgs`, and nothing more. */
export const engine: ClientEngine<Memory> = {
  name: 'claude',
  reportsTokens: true,
  reportsCost: true,
  skipsFolderTrust: true,
  begin: (turn, extraArgs, onSignal) => new ClaudeStream(turn, extraArgs, onSignal),
};

const blocksOf = (content: string | Block[] | undefined): Block[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : Array.isArray(content) ? content : [];

/** Unlike a result's `usage`, this counts sub-agents and the client's own small requests. */
function tokensByModel(modelUsage: NonNullable<Line['modelUsage']>): Tokens {
  const shares = Object.entries(modelUsage).map(([model, usage]) => {
    const cacheReadTokens = tokenCount(usage.cacheReadInputTokens);
    const cacheWriteTokens = tokenCount(usage.cacheCreationInputTokens);
    return modelTokens(model, {
      inputTokens: tokenCount(usage.inputTokens) + cacheReadTokens + cacheWriteTokens,
      outputTokens: tokenCount(usage.outputTokens),
      cacheReadTokens,
      cacheWriteTokens,
      cacheWrite1hTokens: tokenCount(usage.cacheCreationEphemeral1hInputTokens),
    });
  });
  return sumTokens(shares);
}

class ClaudeStream implements EngineStream {
  readonly argv = ['claude', '-p', '--output-format', 'stream-json', '--verbose'];
  result: TurnResult | undefined;
  private readonly counted = new Set<string | undefined>();
  /** A result names its call by the id alone. */
  private readonly open = new Map<string, { call: ToolCall; input: unknown }>();
  /** The client's shell stays where a `cd` leaves it, and the stream does not say where that is. */
  private cwd: string;
  private tokens = NO_TOKENS;
  private readonly costBefore: number;
  /** Unknown for a conversation whose earlier turns were not counted. */
  private readonly tokensBefore: Tokens | undefined;

  constructor(
    private readonly turn: Turn<Memory>,
    extraArgs: string[],
    private readonly onSignal: (signal: CallSignal) => void,
  ) {
    if (turn.memory) this.argv.push('--resume', turn.memory.sessionId);
    if (turn.budgetUsd) this.argv.push('--max-budget-usd', String(turn.budgetUsd));
    this.argv.push(...extraArgs);
    this.cwd = turn.cwd;
    this.costBefore = turn.memory?.costUsd ?? 0;
    this.tokensBefore = turn.memory ? turn.memory.tokens : NO_TOKENS;
  }

  read(line: Line): void {
    if (line.subtype === 'init' && line.session_id) {
      this.turn.remember({ sessionId: line.session_id, costUsd: this.costBefore, tokens: this.tokensBefore });
    }
    if (line.type === 'assistant') this.readAssistant(line);
    if (line.type === 'user') for (const block of blocksOf(line.message?.content)) this.readToolResult(block, line);
    if (line.type === 'result') this.readResult(line);
  }

  private readAssistant({ message, parent_tool_use_id: parent }: Line): void {
    if (message?.usage && !this.counted.has(message.id)) {
      this.counted.add(message.id);
      this.tokens = addTokens(this.tokens, tokensOf(message.usage, message.model));
    }
    for (const { type, text, id = '', name = '', input } of blocksOf(message?.content)) {
      if (type === 'text' && text && !parent) this.turn.run.message('assistant', text);
      if (type !== 'tool_use') continue;
      const call = readCall(TOOLS, { id, name, input: input ?? {} }, this.cwd);
      this.open.set(id, { call, input });
      this.onSignal({ kind: 'call.starting', call });
      // Only a tool call means more spending, so a limit never cuts off an answer that is paid for.
      this.turn.usage({ ...this.tokens });
    }
  }

  private readToolResult({ tool_use_id: id = '', content, is_error: failed }: Block, line: Line): void {
    const begun = this.open.get(id);
    if (!begun) return;
    this.open.delete(id);
    const { input } = begun;
    // The calls of one message are all announced before the first has run.
    const call = begun.call.mcp ? begun.call : { ...begun.call, cwd: this.cwd };
    const permission = line.tool_result_meta?.find((meta) => meta.id === id)?.permission_decision;
    if (failed && permission?.decision === 'reject') {
      this.onSignal({ kind: 'call.refused', call, byHook: permission.source === 'hook' });
      return;
    }
    const output = outputOf(content);
    const code = failed ? exitCodeOfFailure(output) : 0;
    const exitCode = !call.mcp && ranToEnd(input, line.tool_use_result) ? code : undefined;
    this.onSignal({ kind: 'call.finished', call, ending: { succeeded: !failed, output, exitCode } });
    if (!failed && !line.parent_tool_use_id) this.cwd = this.folderAfter(call, exitCode, output, line.tool_use_result);
  }

  private folderAfter(
    { name, command }: ToolCall,
    exitCode: number | undefined,
    output: string,
    result: unknown,
  ): string {
    const { worktreePath, originalCwd } = asRecord(result);
    if (name === 'EnterWorktree') return asText(worktreePath) ?? this.cwd;
    if (name === 'ExitWorktree') return asText(originalCwd) ?? this.turn.cwd;
    if (!command || exitCode !== 0) return this.cwd;
    const resetTo = /^Shell cwd was reset to (.+)$/m.exec(output)?.[1];
    return resetTo ?? resolve(this.cwd, readLine(command).endsIn ?? '.');
  }

  private readResult(line: Line): void {
    const { session_id: sessionId, total_cost_usd: total } = line;
    const whole = line.modelUsage && tokensByModel(line.modelUsage);
    if (sessionId && total !== undefined) this.turn.remember({ sessionId, costUsd: total, tokens: whole });
    const share = whole && this.tokensBefore && addTokens(whole, this.tokensBefore, -1);
    const tokens = share && share.inputTokens >= this.tokens.inputTokens ? share : tokensOf(line.usage ?? {});
    const usage: Usage = {
      inputTokens: Math.max(this.tokens.inputTokens, tokens.inputTokens),
      outputTokens: Math.max(this.tokens.outputTokens, tokens.outputTokens),
      models: tokens.models ?? this.tokens.models,
      costUsd: total !== undefined && total >= this.costBefore ? total - this.costBefore : total,
    };
    const denied = [...new Set(line.permission_denials?.map((denial) => denial.tool_name))];
    const reason = denied.length > 0 ? `Claude Code was denied calls of: ${denied.join(', ')}.` : undefined;
    this.result = line.is_error
      ? { status: 'failed', reason: line.result || line.errors?.join(' ') || line.subtype, usage }
      : { answer: line.result, reason, usage };
  }
}
