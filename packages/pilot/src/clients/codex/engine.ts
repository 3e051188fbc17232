import { runStreaming } from '../../loop/client-engine.ts';
import { ToolCalls } from '../../loop/streamed-calls.ts';
import type { Engine, Turn, TurnResult } from '../../sdk-types/api.ts';

interface Conversation {
  threadId: string;
  /** After a resume the client reports the tokens of the whole conversation. */
  inputTokens: number;
  outputTokens: number;
}

interface Item {
  id: string;
  type: string;
  text?: string;
  command?: string;
  aggregated_output?: string;
  exit_code?: number | null;
  status?: string;
  changes?: { path: string }[];
  server?: string;
  tool?: string;
  arguments?: Record<string, unknown> | null;
}

interface Line {
  type: string;
  thread_id?: string;
  item?: Item;
  usage?: { input_tokens?: number; output_tokens?: number };
  error?: { message?: string };
}

/** `codex exec`. Its sandbox and approvals are its own settings and `extraArgs`, and nothing more. */
export function codexEngine(extraArgs: string[] = []): Engine<Conversation> {
  return async (turn) => {
    const resume = turn.memory ? ['resume', turn.memory.threadId] : [];
    const stream = new CodexStream(turn);
    const argv = ['codex', 'exec', '--json', ...extraArgs, ...resume, '-'];
    const exit = await runStreaming<Line>(argv, turn, stream.tools, (line) => stream.read(line));
    return stream.result ?? { status: 'failed', reason: exit.account };
  };
}

const ownShare = (total: number, before: number): number => (total >= before ? total - before : total);

class CodexStream {
  readonly tools: ToolCalls;
  result: TurnResult | undefined;
  private conversation: Conversation;
  private answer: string | undefined;

  constructor(private readonly turn: Turn<Conversation>) {
    this.tools = new ToolCalls(turn);
    this.conversation = turn.memory ?? { threadId: '', inputTokens: 0, outputTokens: 0 };
  }

  read({ type, thread_id: threadId, item, usage, error }: Line): void {
    if (threadId) this.remember({ threadId });
    if (item) this.readItem(item, type === 'item.completed');
    if (type === 'turn.failed') this.result = { status: 'failed', reason: error?.message };
    if (type !== 'turn.completed') return;
    const { input_tokens: inputTokens = 0, output_tokens: outputTokens = 0 } = usage ?? {};
    const share = {
      inputTokens: ownShare(inputTokens, this.conversation.inputTokens),
      outputTokens: ownShare(outputTokens, this.conversation.outputTokens),
    };
    this.result = { answer: this.answer, usage: usage && share };
    if (usage) this.remember({ inputTokens, outputTokens });
  }

  private remember(changes: Partial<Conversation>): void {
    this.conversation = { ...this.conversation, ...changes };
    this.turn.remember(this.conversation);
  }

  private readItem(item: Item, completed: boolean): void {
    if (item.type === 'agent_message' && completed && item.text) {
      this.answer = item.text;
      this.turn.run.message('assistant', item.text);
    }
    if (['agent_message', 'reasoning', 'error', 'todo_list'].includes(item.type)) return;
    const { id, status, exit_code: exitCode, aggregated_output: output } = item;
    this.tools.begin(id, ...asToolCall(item));
    if (status === 'declined') this.tools.refuse(id);
    else if (completed) this.tools.finish(id, { ok: status === 'completed', exitCode: exitCode ?? undefined, output });
  }
}

/** An item by the name and input that the client's hooks give it. */
function asToolCall(item: Item): [name: string, input: Record<string, unknown>] {
  if (item.type === 'command_execution') return ['Bash', { command: item.command }];
  if (item.type === 'mcp_tool_call') return [`mcp__${item.server}__${item.tool}`, item.arguments ?? {}];
  return [item.type, { file_path: item.changes?.map((change) => change.path).join(' ') }];
}
