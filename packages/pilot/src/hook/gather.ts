import type { Follower } from '../checkouts/follower.ts';
import type { ClientHooks, Heard } from '../clients/common/client.ts';
import { needsOf } from '../conversation/needs.ts';
import { isCallSignal } from '../conversation/signal.ts';
import type { Evidence } from '../conversation/step.ts';
import type { PushLedger } from '../evidence/acts/push-ledger.ts';
import { type CallEvidence, gatherCallEvidence } from '../evidence/calls/judge.ts';
import { addressOf } from '../state/conversation.ts';
import type { Seat, Seats } from '../state/seats.ts';
import { followCheckouts } from './follow-checkouts.ts';
import type { ServerLink } from './server-link.ts';
import { strayActs } from './stray-acts.ts';

/** Where a hook finds its evidence. */
interface Sources {
  client: ClientHooks;
  seats: Seats;
  link: ServerLink;
  pushes: PushLedger;
  follower: Follower;
  /** For the questions put to git. */
  deadline: number;
}

/** All that is slow to learn. It is gathered before the seat is locked, so that hooks never wait on each other's git. */
export async function gatherEvidence(heard: Heard, { agent, conversation }: Seat, sources: Sources): Promise<Evidence> {
  const { signal } = heard;
  const { client, seats, link, follower, deadline } = sources;
  const needs = needsOf(signal);
  // A poll counts as contact, so the last hooks of an ended conversation make none.
  const straggles = conversation.ended && isCallSignal(signal);
  const reading = needs.inbox && !straggles ? link.inbox(agent.instanceId, addressOf(conversation)) : undefined;
  const ofCall = async (): Promise<CallEvidence> => {
    if (!isCallSignal(signal)) return {};
    const guarded =
      signal.kind === 'call.starting' && client.can.deny && ((await reading) ?? conversation).config.enforceAuthority;
    return gatherCallEvidence(signal, {
      start: conversation.calls[signal.call.id ?? ''],
      guarded: guarded === true,
      ledger: sources.pushes,
      deadline,
    });
  };
  const judging = ofCall();
  const [inbox, probe, call, strays] = await Promise.all([
    reading,
    followCheckouts(heard, conversation, { follower, home: seats.checkout }, judging),
    judging,
    needs.strays ? strayActs(heard, conversation, sources) : undefined,
  ]);
  return { inbox, serverAway: reading && !link.answered, probe, ...strays, ...call };
}
