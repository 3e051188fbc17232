import type { Inbox, PilotEvent } from '@muster/domain';
import type { Server } from '../delivery/locate.ts';
import type { SpoolAgent } from '../delivery/parcels.ts';
import { fetchInbox, holdsSnapshot, type InboxQuery, type RequestError } from '../delivery/request.ts';
import { Spool } from '../delivery/spool.ts';
import { logTrouble } from '../state/hook-log.ts';

const SERVER_ALLOWANCE_MS = 1000;

/** A hook's dealings with the server, which gets one second for all of them. */
export class ServerLink {
  /** Whether the server answered when the inbox was asked for. */
  answered = false;
  private readonly spool: Spool;
  private allowanceMs = SERVER_ALLOWANCE_MS;

  constructor(
    private readonly dir: string,
    private readonly server: Server | undefined,
    private readonly deadline: number,
  ) {
    this.spool = new Spool(dir, server);
  }

  /** Takes at most half of the allowance, so that a slow server still gets the events. */
  async inbox(instanceId: string, query?: InboxQuery): Promise<Inbox | undefined> {
    if (!this.server) return undefined;
    const began = Date.now();
    const inbox = await fetchInbox(this.server, instanceId, 0, {
      ...query,
      timeoutMs: SERVER_ALLOWANCE_MS / 2,
    }).catch((error: RequestError) => {
      this.answered = error.code === 'agent_not_found';
      if (error.status && error.code !== 'agent_not_found') logTrouble(this.dir, `No orders read: ${error.message}`);
    });
    this.allowanceMs -= Math.min(Date.now() - began, SERVER_ALLOWANCE_MS / 2);
    if (inbox) this.answered = true;
    return inbox ?? undefined;
  }

  /** Asked while git is, so it costs none of the allowance. */
  async holdsSnapshot(instanceId: string, id: string): Promise<boolean | undefined> {
    return this.server && holdsSnapshot(this.server, instanceId, id);
  }

  keep(agent: SpoolAgent, events: PilotEvent[]): void {
    if (events.length === 0) return;
    for (const { count, reason } of this.spool.append(agent, events)) logTrouble(this.dir, `${count} lost: ${reason}`);
  }

  /** Nobody else can send what the disk would not take. */
  get mustSend(): boolean {
    return this.spool.holdsUnsaved;
  }

  async send(): Promise<void> {
    if (!this.server) return logTrouble(this.dir, 'Events wait for a server: run `muster serve`.');
    const deadline = Math.min(this.deadline, Date.now() + this.allowanceMs);
    const { error, pending, losses } = await this.spool.flush(this.server, { deadline });
    if (error) logTrouble(this.dir, `${pending} events wait for the next hook: ${error.message}`);
    for (const { count, kind, reason } of losses) logTrouble(this.dir, `${count} ${kind}: ${reason}`);
  }
}
