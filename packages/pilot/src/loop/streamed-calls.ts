import { exceedsAuthority } from '@muster/domain';
import type { ToolCall } from '../clients/common/hook-payload.ts';
import { plannedActs } from '../evidence/acts/index.ts';
import { toolActs } from '../evidence/calls/mcp-acts.ts';
import { describeCall, folderOf, mayChangeTree, shellCommandOf } from '../evidence/calls/tool-call.ts';
import { workReported } from '../hook/gather.ts';
import type { Turn } from '../sdk-types/api.ts';

interface Call {
  tool: ToolCall;
  command?: string;
  cwd: string;
  startedAt: number;
}

interface ToolResult {
  /** The client saw the call succeed. */
  ok?: boolean;
  exitCode?: number;
  output?: string;
}

/** Turns a client's tool calls into progress, acts, work items and snapshots. */
export class ToolCalls {
  private readonly open = new Map<string, Call>();
  private recorded: Promise<unknown> = Promise.resolve();
  /** A call's own line can be read after the call has run, so the end of the call before stands for its start. */
  private quietSince = Date.now();

  constructor(private readonly turn: Pick<Turn, 'run' | 'cwd' | 'config'>) {}

  begin(id: string, name: string, input: ToolCall['input']): void {
    if (this.open.has(id)) return;
    const tool = { id, name, input, response: undefined };
    const cwd = folderOf(tool, this.turn.cwd);
    this.open.set(id, { tool, cwd, command: shellCommandOf(tool), startedAt: this.quietSince });
    this.turn.run.progress(describeCall(tool));
  }

  finish(id: string, { ok, ...ending }: ToolResult = {}): void {
    const call = this.close(id);
    if (!call) return;
    const { tool, command, cwd, startedAt } = call;
    if (command === undefined) this.recordTool(tool, ok);
    else this.track(this.turn.run.command(command, { ...ending, cwd, startedAt }));
  }

  private recordTool(tool: ToolCall, ok: boolean | undefined): void {
    const { run } = this.turn;
    for (const act of toolActs(tool, ok || null)) run.act(act);
    for (const { type, data } of ok ? workReported(tool) : []) {
      if (type === 'work.started') run.startWork(data);
      if (type === 'work.finished') run.finishWork(data.key, data.outcome);
    }
    if (mayChangeTree(tool)) this.track(run.snapshot());
  }

  /** The client refused to run it: its acts were attempted, and are known not done. */
  refuse(id: string, byHook = false): void {
    const { command, cwd = '' } = this.close(id) ?? {};
    if (command === undefined) return;
    const { run, config } = this.turn;
    const enforced = byHook && config.enforceAuthority ? config.mergeAuthority : undefined;
    this.track(
      plannedActs({ command, cwd }).then((acts) => {
        // Muster's own hook records what it denies.
        if (acts.some((act) => exceedsAuthority(act, enforced))) return;
        for (const act of acts) run.act({ ...act, summary: `Denied before it ran: ${act.summary}`, ok: false });
      }),
    );
  }

  async settle(): Promise<void> {
    for (const id of [...this.open.keys()]) this.finish(id);
    await this.recorded;
  }

  private close(id: string): Call | undefined {
    const call = this.open.get(id);
    this.open.delete(id);
    this.quietSince = Date.now();
    return call;
  }

  private track(step: Promise<void>): void {
    this.recorded = Promise.all([this.recorded, step]).then(() => {});
  }
}
