import type { PilotEvent } from '@muster/domain';
import { enforcedAuthority, reportActs } from '../conversation/calls.ts';
import { type Abilities, isCallSignal, type Reply, type Signal } from '../conversation/signal.ts';
import type { Evidence } from '../conversation/step.ts';
import { gatherCallEvidence } from '../evidence/calls/judge.ts';
import { Reporter } from '../reporter/reporter.ts';
import type { Seat } from '../state/seats.ts';
import type { ServerLink } from './server-link.ts';

/** How far a hook had come when it failed. */
export interface Progress {
  evidence?: Evidence;
  reply?: Reply;
}

interface Failure extends Progress {
  error: NodeJS.ErrnoException;
  seat: Seat;
  can: Abilities;
  link: ServerLink;
  deadline: number;
}

/**
 * What is left of a hook that cannot keep its seat, as on a full disk. It writes nothing, yet still guards, records the
 * call's acts, and tells the Lead that the rest may be missing.
 */
export async function hookWithoutSeat(signal: Signal, failure: Failure): Promise<Reply> {
  const { error, seat, link } = failure;
  const events: PilotEvent[] = [];
  const reporter = new Reporter({ send: (event) => events.push(event) });
  const reply = failure.reply ?? { context: [], deny: await guardAndRecord(signal, reporter, failure) };
  const cause = error.code === 'ENOSPC' ? 'the disk is full' : (error.code ?? 'see hooks.log');
  reporter.emit('events.lost', { reason: `Its hook could not keep its state (${cause}).` });
  link.keep(seat.agent, events);
  return reply;
}

async function guardAndRecord(signal: Signal, reporter: Reporter, failure: Failure): Promise<string | undefined> {
  if (!isCallSignal(signal)) return undefined;
  const { seat, can, link, deadline } = failure;
  const { agent, conversation } = seat;
  const guards = signal.kind === 'call.starting' && can.deny;
  const inbox = failure.evidence?.inbox ?? (guards ? await link.inbox(agent.instanceId) : undefined);
  const authority = guards ? enforcedAuthority((inbox ?? conversation).config) : undefined;
  const inquiry = { start: conversation.calls[signal.call.id ?? ''], guarded: authority !== undefined, deadline };
  const evidence = failure.evidence ?? (await gatherCallEvidence(signal, inquiry));
  return reportActs(reporter, signal, { ...evidence, authority });
}
