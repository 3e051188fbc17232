import { join } from 'node:path';
import type { AgentConfig, PilotEvent } from '@muster/domain';
import { connect, type LocalFile, type Pilot, request } from '@muster/pilot';
import { Checkout } from './checkout.ts';

export interface Member {
  pilot: Pilot;
  checkout: Checkout;
}

const EXTRAS_AT_ONCE = 16;

/** The agents under the demo's Lead. */
export class Team {
  private readonly pilots: Pilot[] = [];

  constructor(
    private readonly local: LocalFile,
    private readonly folder: string,
  ) {}

  /** A Pilot on a repository of its own. It may open pull requests, and not push to the trunk. */
  async hire(name: string, config?: AgentConfig): Promise<Member> {
    const agent = await this.register(name, config);
    const checkout = await Checkout.create(join(this.folder, 'repositories', agent.instanceId));
    const dataDir = join(this.folder, 'pilots');
    const pilot = await connect({ ...agent, name, url: this.local.url, cwd: checkout.dir, dataDir, engine: 'demo' });
    this.pilots.push(pilot);
    return { pilot, checkout };
  }

  /** Busy agents with no repository, to show what size does to the replies. */
  async addExtras(count: number, signal: AbortSignal): Promise<void> {
    let added = 0;
    const addSome = async (): Promise<void> => {
      while (added < count && !signal.aborted) await this.addExtra(++added);
    };
    await Promise.all(Array.from({ length: EXTRAS_AT_ONCE }, addSome));
  }

  async dismiss(): Promise<void> {
    await Promise.all(this.pilots.map((pilot) => pilot.close()));
  }

  private async addExtra(number: number): Promise<void> {
    const { instanceId, token } = await this.register(`Crew-${number}`);
    const events: PilotEvent[] = [
      { type: 'run.started', data: { runId: 'first', objective: 'Raise test coverage' } },
      { type: 'work.started', data: { key: `#${1000 + number}`, title: `Cover module ${number}`, source: 'declared' } },
    ];
    await request({ url: this.local.url, token }, 'POST', `/v1/instances/${instanceId}/events`, { body: { events } });
  }

  private register(name: string, config?: AgentConfig): Promise<{ instanceId: string; token: string }> {
    const { url, opsToken, leadId } = this.local;
    const body = {
      name,
      instanceId: name.toLowerCase(),
      supervisorId: leadId,
      config: { mergeAuthority: 'pr', ...config },
    };
    return request({ url, token: opsToken }, 'POST', '/v1/instances', { body });
  }
}
