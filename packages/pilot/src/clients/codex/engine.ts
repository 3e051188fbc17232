import type { CallSignal } from '../../evidence/calls/tool-call.ts';
import type { Turn, TurnResult } from '../../sdk-types/api.ts';
import type { ClientEngine, EngineStream } from '../common/client.ts';
import { type NamedCall, readCall } from '../common/tool-calls.ts';
import { TOOLS } from './hooks.ts';
import { Rollouts } from './rollouts.ts';
import { settings } from './settings.ts';

interface Memory {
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
export const engine: ClientEngine<Memory> = {
  name: 'codex',
  reportsTokens: true,
  reportsCost: true,
  skipsFolderTrust: false,
  begin: (turn, extraArgs, onSignal) => new CodexStream(turn, extraArgs, onSignal),
};

const ownShare = (total: number, before: number): number => (total >= before ? total - before : total);

class CodexStream implements EngineStream {
  readonly argv: string[];
  result: TurnResult | undefined;
  private memory: Memory;
  private answer: string | undefined;
  private rollouts: Rollouts | undefined;

  constructor(
    private readonly turn: Turn<Memory>,
    extraArgs: string[],
    private readonly onSignal: (signal: CallSignal) => void,
  ) {
    const resume = turn.memory ? ['resume', turn.memory.threadId] : [];
    this.argv = ['codex', 'exec', '--json', ...extraArgs, ...resume, '-'];
    this.memory = turn.memory ?? { threadId: '', inputTokens: 0, outputTokens: 0 };
    if (turn.memory) this.rollouts = new Rollouts(settings.home(process.env), turn.memory.threadId, true);
  }

  read({ type, thread_id: threadId, item, usage, error }: Line): void {
    if (threadId) this.remember({ threadId });
    if (threadId) this.rollouts ??= new Rollouts(settings.home(process.env), threadId, false);
    if (item) this.readItem(item, type === 'item.completed');
    if (type === 'turn.failed')
      this.result = { status: 'failed', reason: error?.message, usage: this.rollouts?.turnTokens() };
    if (type !== 'turn.completed') return;
    const { input_tokens: inputTokens = 0, output_tokens: outputTokens = 0 } = usage ?? {};
    const share = {
      inputTokens: ownShare(inputTokens, this.memory.inputTokens),
      outputTokens: ownShare(outputTokens, this.memory.outputTokens),
    };
    this.result = { answer: this.answer, usage: this.rollouts?.turnTokens() ?? (usage && share) };
    if (usage) this.remember({ inputTokens, outputTokens });
  }

  private remember(changes: Partial<Memory>): void {
    this.memory = { ...this.memory, ...changes };
    this.turn.remember(this.memory);
  }

  private readItem(item: Item, completed: boolean): void {
    if (item.type === 'agent_message' && completed && item.text) {
      this.answer = item.text;
      this.turn.run.message('assistant', item.text);
    }
    if (['agent_message', 'reasoning', 'error', 'todo_list'].includes(item.type)) return;
    const { status, exit_code: exitCode, aggregated_output: output } = item;
    const call = readCall(TOOLS, asNamedCall(item), this.turn.cwd);
    if (item.changes) call.files = item.changes.map((change) => change.path);
    this.onSignal({ kind: 'call.starting', call });
    const ending = { succeeded: status === 'completed', exitCode: exitCode ?? undefined, output };
    if (status === 'declined') this.onSignal({ kind: 'call.refused', call, byHook: false });
    else if (completed) this.onSignal({ kind: 'call.finished', call, ending });
    // Only a tool call means more spending, so a limit never cuts off an answer that is paid for.
    const tokens = this.rollouts?.turnTokens();
    if (tokens) this.turn.usage(tokens);
  }
}

/** An item by the name and input that the client's hooks give it. */
function asNamedCall({ id, type, command, server, tool, arguments: input }: Item): NamedCall {
  if (type === 'command_execution') return { id, name: 'Bash', input: { command } };
  if (type === 'mcp_tool_call') return { id, name: `mcp__${server}__${tool}`, input: input ?? {} };
  return { id, name: type, input: {} };
}
