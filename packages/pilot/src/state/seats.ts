import { hostname } from 'node:os';
import { basename, join } from 'node:path';
import { LIMITS, takeChars } from '@muster/domain';
import type { SpoolAgent } from '../delivery/parcels.ts';
import { withLock } from '../system/file-lock.ts';
import { readText, writeWhole } from '../system/files.ts';
import { fingerprint } from '../system/fingerprint.ts';
import { slugOf } from '../system/slug.ts';
import { type Conversation, newConversation } from './conversation.ts';

export interface Seat {
  agent: SpoolAgent;
  conversation: Conversation;
  /** A run that the seat's last holder left open. */
  abandonedRunId?: string;
}

interface SeatsFile {
  /** Kept, because a laptop's host name changes with its network. */
  idStem: string;
  holders: Conversation[];
  /** The conversations whose seats others have taken, oldest first. */
  displaced?: { sessionId: string; instanceId: string }[];
}

const MINUTE = 60_000;
const MOST_DISPLACED = 100;

function isFree(holder: Conversation, now: number): boolean {
  return holder.ended === true || now - holder.heardAt >= (holder.run?.open ? 24 * 60 : 30) * MINUTE;
}

/** The numbered seats of one checkout, as one server knows them. */
export class Seats {
  private readonly file: string;

  constructor(
    dataDir: string,
    readonly checkout: string,
    private readonly serverKey: string,
  ) {
    this.file = join(dataDir, 'seats', `${fingerprint(`${serverKey}\n${checkout}`)}.json`);
  }

  /** The seat that a conversation holds, read without waiting for other hooks. */
  find(sessionId: string): Seat | undefined {
    return this.findBy((holder) => holder.sessionId === sessionId);
  }

  findBy(matches: (holder: Conversation) => boolean): Seat | undefined {
    const seats = this.read();
    const index = seats.holders.findIndex(matches);
    const conversation = seats.holders[index];
    return conversation && { agent: this.agentAt(seats, index), conversation };
  }

  /** Lets `change` alter the conversation, in the seat that it holds or else the lowest free one. */
  occupy<Result>(sessionId: string, change: (seat: Seat) => Result): Promise<Result> {
    return withLock(this.file, () => {
      const seats = this.read();
      const now = Date.now();
      const held = seats.holders.findIndex((holder) => holder.sessionId === sessionId);
      const free = seats.holders.findIndex((holder) => isFree(holder, now));
      const index = [held, free].find((found) => found >= 0) ?? seats.holders.length;
      const former = seats.holders[index];
      const conversation = seats.holders[held] ?? { ...newConversation(sessionId, now), ...inheritance(former) };
      const abandonedRunId = held < 0 && former?.run?.open ? former.run.id : undefined;
      const agent = this.agentAt(seats, index);
      conversation.heardAt = now;
      if (held < 0) noteArrival(seats, agent, conversation, former);
      const result = change({ agent, conversation, abandonedRunId });
      seats.holders[index] = conversation;
      writeWhole(this.file, JSON.stringify(seats));
      return result;
    });
  }

  /** The seat that a conversation holds or would take, for a hook that can write nothing. */
  peek(sessionId: string): Seat {
    const seats = this.read();
    const now = Date.now();
    const free = seats.holders.findIndex((holder) => isFree(holder, now));
    const index = free < 0 ? seats.holders.length : free;
    const conversation = { ...newConversation(sessionId, now), ...inheritance(seats.holders[index]) };
    return this.find(sessionId) ?? { agent: this.agentAt(seats, index), conversation };
  }

  private read(): SeatsFile {
    try {
      return JSON.parse(readText(this.file) ?? '');
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      const place = fingerprint([hostname(), this.checkout, this.serverKey].join('\n')).slice(0, 8);
      const slug = slugOf(basename(this.checkout))?.slice(0, 24) ?? 'seat';
      return { idStem: `${slug}-${place}`, holders: [] };
    }
  }

  private agentAt({ idStem }: SeatsFile, index: number): SpoolAgent {
    const folder = takeChars(basename(this.checkout).trim() || this.checkout, LIMITS.nameChars / 2 - 4);
    return { instanceId: `${idStem}-${index + 1}`, name: index === 0 ? folder : `${folder} ${index + 1}` };
  }
}

/** A conversation that returns must find the prompts that were sent to it in its last seat. */
function noteArrival(
  seats: SeatsFile,
  { instanceId }: SpoolAgent,
  newcomer: Conversation,
  former?: Conversation,
): void {
  const { displaced = [] } = seats;
  newcomer.formerly = displaced.findLast(({ sessionId }) => sessionId === newcomer.sessionId)?.instanceId;
  if (former) seats.displaced = [...displaced, { sessionId: former.sessionId, instanceId }].slice(-MOST_DISPLACED);
}

/** Config, orders and known trackers belong to the agent, whoever sits there. */
const inheritance = (former?: Conversation): Partial<Conversation> =>
  former ? { config: former.config, acceptedOrders: former.acceptedOrders, trackers: former.trackers } : {};
