import { isMusterRefusal } from '../../conversation/calls.ts';
import type { CallSignal } from '../../evidence/calls/tool-call.ts';
import type { Turn, TurnResult, Usage } from '../../sdk-types/api.ts';
import { addTokens, NO_TOKENS } from '../../state/tokens.ts';
import type { ClientEngine, EngineStream } from '../common/client.ts';
import { readCall } from '../common/tool-calls.ts';
import { exitCodeOf, NOT_PERMITTED, TOOLS } from './hooks.ts';
import { type Request, tokensOf, withCost } from './transcript.ts';

interface Memory {
  sessionId: string;
}

interface Part extends Request {
  text?: string;
  reason?: string;
  tool?: string;
  callID?: string;
  state?: {
    status?: string;
    input?: Record<string, unknown>;
    output?: string;
    error?: string;
    metadata?: { exit?: unknown };
  };
}

interface Line {
  type: string;
  sessionID?: string;
  part?: Part;
  error?: { name?: string; data?: { message?: string } };
}

/** `opencode run` with its prompt on stdin. Its permissions are its own settings and `extraArgs`, and nothing more. */
export const engine: ClientEngine<Memory> = {
  name: 'opencode',
  reportsTokens: true,
  reportsCost: true,
  skipsFolderTrust: true,
  begin: (turn, extraArgs, onSignal) => new OpenCodeStream(turn, extraArgs, onSignal),
};

class OpenCodeStream implements EngineStream {
  readonly argv: string[];
  result: TurnResult | undefined;
  private remembered = false;
  private answer: string | undefined;
  private tokens = NO_TOKENS;
  private costUsd: number | undefined;

  constructor(
    private readonly turn: Turn<Memory>,
    extraArgs: string[],
    private readonly onSignal: (signal: CallSignal) => void,
  ) {
    const resume = turn.memory ? ['--session', turn.memory.sessionId] : [];
    this.argv = ['opencode', 'run', '--format', 'json', ...resume, ...extraArgs];
  }

  private get usage(): Usage {
    return { ...this.tokens, costUsd: this.costUsd };
  }

  read({ type, sessionID, part = {}, error }: Line): void {
    if (sessionID && !this.remembered) this.turn.remember({ sessionId: sessionID });
    this.remembered ||= sessionID !== undefined;
    if (type === 'text' && part.text) {
      this.answer = part.text;
      this.turn.run.message('assistant', part.text);
    }
    if (type === 'step_start') this.result = undefined;
    if (type === 'tool_use') this.readCall(part);
    if (type === 'step_finish') this.readStep(part);
    if (type === 'error')
      this.result = { status: 'failed', reason: error?.data?.message ?? error?.name, usage: this.usage };
  }

  /** The stream shows a call only once it has ended. */
  private readCall({ tool: name = '', callID: id, state = {} }: Part): void {
    const { status, input = {}, output, error = '', metadata } = state;
    const call = readCall(TOOLS, { id, name, input }, this.turn.cwd);
    this.onSignal({ kind: 'call.starting', call });
    if (isMusterRefusal(error) || NOT_PERMITTED.test(error)) {
      this.onSignal({ kind: 'call.refused', call, byHook: isMusterRefusal(error) });
      return;
    }
    const ending = { succeeded: status === 'completed', output: output ?? error, exitCode: exitCodeOf(metadata?.exit) };
    this.onSignal({ kind: 'call.finished', call, ending });
  }

  /** No line ends the turn. A step that asks for no tool does, unless another follows. */
  private readStep(step: Part): void {
    this.tokens = addTokens(this.tokens, tokensOf(step));
    this.costUsd = withCost(this.costUsd, step);
    if (step.reason === 'tool-calls') this.turn.usage(this.usage);
    else this.result = { answer: this.answer, usage: this.usage };
  }
}
