import { exceedsAuthority } from '@muster/domain';
import { plannedActs } from '../acts/index.ts';
import type { CommandResult, Turn } from '../sdk/api.ts';

interface Call {
  command?: string;
  startedAt: number;
}

/** The shell line in a tool's input, whether the tool is the client's own shell or one served over MCP. */
export function shellLineOf(tool: string, input: unknown): string | undefined {
  const { command, cmd } = (input ?? {}) as { command?: unknown; cmd?: unknown };
  const line = command ?? cmd;
  return (tool === 'Bash' || tool.startsWith('mcp__')) && typeof line === 'string' ? line : undefined;
}

/** Turns a client's tool calls into progress, acts and snapshots. */
export class ToolCalls {
  private readonly open = new Map<string, Call>();
  private recorded: Promise<unknown> = Promise.resolve();
  /** A call's own line can be read after the call has run, so the end of the call before stands for its start. */
  private quietSince = Date.now();

  constructor(private readonly turn: Pick<Turn, 'run' | 'cwd' | 'config'>) {}

  begin(id: string, label: string, command?: string): void {
    if (this.open.has(id)) return;
    this.open.set(id, { command, startedAt: this.quietSince });
    this.turn.run.progress(command ?? label);
  }

  finish(id: string, result: CommandResult = {}): void {
    const call = this.close(id);
    if (!call) return;
    const { run } = this.turn;
    const { command, startedAt } = call;
    this.track(command === undefined ? run.snapshot() : run.command(command, { ...result, startedAt }));
  }

  /** The client refused to run it: its acts were attempted, and are known not done. */
  refuse(id: string, byHook = false): void {
    const command = this.close(id)?.command;
    if (command === undefined) return;
    const { run, cwd, config } = this.turn;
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
