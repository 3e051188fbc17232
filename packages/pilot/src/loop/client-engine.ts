import type { MergeAuthority } from '@muster/domain';
import type { ClientEngine, EngineStream } from '../clients/common/client.ts';
import { enforcedAuthority, reportCallInRun } from '../conversation/calls.ts';
import { needsOf } from '../conversation/needs.ts';
import { checkIn } from '../evidence/calls/checks.ts';
import { type CallStart, gatherCallEvidence } from '../evidence/calls/judge.ts';
import { questionForLead } from '../evidence/calls/question.ts';
import type { CallSignal, ToolCall } from '../evidence/calls/tool-call.ts';
import { simpleCommands } from '../evidence/shell/simple-commands.ts';
import { LiveRun } from '../reporter/live-run.ts';
import type { Engine, Turn } from '../sdk-types/api.ts';
import { attempt } from '../system/attempt.ts';
import { type Exit, runInGroup } from '../system/process-group.ts';
import { readAnswer } from './briefing.ts';

/** A longer line is a tool's huge output, and is dropped as it arrives. */
const LONGEST_LINE = 16 * 1024 * 1024;

/** Drives a client with no terminal. `extraArgs` are added to the client's own. */
export function clientEngine(engine: ClientEngine, extraArgs: string[]): Engine {
  return async (turn) => {
    const calls = new StreamedCalls(turn);
    const stream = engine.begin(turn, extraArgs, (signal) => calls.take(signal));
    const exit = await runStreaming(stream, turn);
    await calls.settle();
    const { result = { status: 'failed', reason: exit.account } } = stream;
    // A model that has asked is told to end its turn, so more iterations would only guess at the answer.
    const awaitsAnswer =
      calls.question !== undefined && !result.status && readAnswer(result.answer ?? '').status !== 'done';
    return awaitsAnswer ? { ...result, status: 'needs_human', reason: calls.question } : result;
  };
}

/** Reports the tool calls in a client's stream, as a hook would report them. */
class StreamedCalls {
  /** The last that the model put to `ask_lead`. */
  question: string | undefined;
  private readonly open = new Map<string | undefined, { call: ToolCall; start: CallStart }>();
  private readonly run: LiveRun;
  private readonly authority: MergeAuthority | undefined;
  private reported: Promise<void> = Promise.resolve();
  /** A call's own line can be read after the call has run, so the end of the call before stands for its start. */
  private quietSince = Date.now();

  constructor({ run, config }: Turn) {
    if (!(run instanceof LiveRun)) throw new Error("A client's engine runs only in Muster's own loop.");
    this.run = run;
    this.authority = enforcedAuthority(config);
  }

  take(signal: CallSignal): void {
    const { call } = signal;
    this.question = questionForLead(signal) ?? this.question;
    const begun = this.open.get(call.id);
    if (signal.kind === 'call.starting') {
      if (begun) return;
      this.open.set(call.id, { call, start: { cwd: call.cwd, startedAt: this.quietSince } });
    } else {
      this.open.delete(call.id);
      this.quietSince = Date.now();
    }
    const start = begun && { ...begun.start, cwd: call.cwd };
    const { ledger, since } = this.run.acts;
    // It is too late to refuse a call that the stream shows; the client's hook does that.
    const evidence = gatherCallEvidence(signal, { start, guarded: false, ledger, since });
    // A failure is warned of when its place in the order is reached.
    evidence.catch(() => {});
    // A call may turn out to have run in another folder than the one in which it was announced.
    if (signal.kind !== 'call.refused') void this.run.follow(call);
    // A check follows its snapshot, so that what it wrote itself does not outdate it.
    const { command = '' } = call;
    if (signal.kind === 'call.finished' && checkIn(simpleCommands(command), undefined)) void this.run.snapshot();
    this.reported = this.run.inOrder(async (reporter) => {
      reportCallInRun(reporter, signal, { ...(await evidence), authority: this.authority });
    });
    if (needsOf(signal).tree) this.reported = this.run.snapshot();
  }

  /** What began and never finished is recorded with no verdict. */
  async settle(): Promise<void> {
    for (const { call } of [...this.open.values()]) this.take({ kind: 'call.finished', call, ending: {} });
    await this.reported;
  }
}

async function runStreaming(stream: EngineStream, turn: Turn): Promise<Exit> {
  let partial = '';
  const onStdout = (text: string): void => {
    const [first = '', ...others] = text.split('\n');
    if (partial.length < LONGEST_LINE) partial += first;
    for (const next of others) {
      const line = attempt((): unknown => JSON.parse(partial));
      partial = next;
      if (line) stream.read(line);
    }
  };
  const env = {
    ...turn.run.env,
    // Tells hooks beneath that the stream is reported already, and which authority to hold the client to.
    MUSTER_ENGINE_STREAM: '1',
    MUSTER_ENFORCE_AUTHORITY: enforcedAuthority(turn.config),
  };
  const exit = await runInGroup(stream.argv, { cwd: turn.cwd, env, input: turn.prompt, signal: turn.signal, onStdout });
  onStdout('\n');
  return exit;
}
