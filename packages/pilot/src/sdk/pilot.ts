import { PilotLoop } from '../loop/loop.ts';
import type { FindWorkplace } from '../loop/workplace.ts';
import { LiveAgent } from '../reporter/live-agent.ts';
import type { Engine, Pilot, Run, RunOptions, ServeOptions } from '../sdk-types/api.ts';

export class ConnectedPilot extends LiveAgent implements Pilot {
  async run<Result>(objective: string, work: (run: Run) => Promise<Result>, options?: RunOptions): Promise<Result> {
    const run = await this.startRun(objective, options);
    try {
      const result = await work(run);
      await run.end('completed', { summary: typeof result === 'string' ? result : undefined });
      return result;
    } catch (error) {
      await run.end('failed', { stopReason: error instanceof Error ? error.message : String(error) });
      throw error;
    }
  }

  async serve<Memory>(engine: Engine<Memory>, options: ServeOptions = {}, workplaces?: FindWorkplace): Promise<void> {
    const signal = AbortSignal.any([this.closing.signal, ...(options.signal ? [options.signal] : [])]);
    this.serving = new PilotLoop(this, engine as Engine, { ...options, signal }, workplaces).serve();
    await this.serving;
  }
}
