import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Chance } from '../../faults/chance.ts';
import { CLIENTS } from '../clients/index.ts';
import type { Checkout, Conversation, Seat } from '../oracle/facts.ts';
import type { Day } from './day.ts';
import { type Move, oneOf } from './move.ts';

const NAMES = ['ann', 'bob', 'cat', 'dan', 'eve', 'fay', 'gus', 'hal', 'ida', 'joe'];
const MOST_AT_ONCE = 3;
const KEYS = ['#11', '#12', '#13', '#14', '#15'];

const REQUESTS: Record<string, string> = {
  fix: 'Fix KEY',
  now: 'Now fix KEY',
  work: 'Please work on issue KEY.',
  implement: 'Implement KEY, and add a test for it',
};

/** Prompts that ask for work on no item. */
const FOLLOW_UPS: Record<string, string> = {
  on: 'Go on',
  image: '[Image #1] the border is still too thick',
  option: 'Go with option #2',
  colour: 'Make the border #333',
  style: 'Add a test, in the same style as we did for #17',
  question: 'What is a monad?',
};

/** The lowest free seat of the checkout, as the manual says. A conversation that resumes keeps its own if it can. */
function takeSeat(day: Day, conversation: Conversation, home: Checkout): void {
  const seats = day.seats.filter((seat) => seat.home === home);
  let seat = day.seatOf(conversation) ?? seats.find(({ holder }) => holder.state === 'ended');
  if (!seat) {
    const name = seats.length === 0 ? home.name : `${home.name} ${seats.length + 1}`;
    seat = { name, home, holder: conversation, looks: new Map(), visited: new Set(), places: new Set(), acts: [] };
    day.seats.push(seat);
  }
  seat.holder = conversation;
  seat.visited.add(conversation.stands);
  seat.places.add(conversation.stands);
}

/** At each end of a turn a hook looks at the checkout that it shows, where there is no doubt which that is. */
const shown = (seat: Seat): Checkout[] => (seat.places.size === 1 ? [...seat.places] : []);

async function open(day: Day, name: string, [clientName, place]: string[]): Promise<boolean> {
  const client = CLIENTS.find((each) => each.name === clientName);
  const home = day.checkout(place);
  if (!client || !home || day.conversation(name)) return false;
  const transcript = join(day.machine.home, `${name}.jsonl`);
  writeFileSync(transcript, '');
  const session = { id: day.plant.sessionId?.(home.name) ?? randomUUID(), turnId: '', cwd: home.path, transcript };
  const stretch = { began: day.history.tick };
  const conversation: Conversation = {
    name,
    client,
    session,
    home,
    stands: home,
    state: 'idle',
    told: 'idle',
    stretch,
    heard: '',
  };
  day.conversations.push(conversation);
  takeSeat(day, conversation, home);
  await day.happen(conversation, { kind: 'opened', resumed: false }, 'idle');
  return true;
}

async function prompt(day: Day, conversation: Conversation, seat: Seat, text: string): Promise<void> {
  conversation.state = 'working';
  conversation.endedOnQuestion = false;
  conversation.session.turnId = randomUUID();
  seat.lastItem = conversation.stretch.item ?? seat.lastItem;
  await day.happen(conversation, { kind: 'prompted', text }, 'working', shown(seat));
}

async function answer(day: Day, conversation: Conversation, seat: Seat, asks: boolean): Promise<void> {
  const text = asks ? 'Shall I drop the table?' : 'That is as far as I got.';
  conversation.endedOnQuestion = asks;
  seat.hasAsked ||= asks;
  await day.happen(conversation, { kind: 'answered', text }, 'idle', shown(seat));
  if (conversation.told === 'working') return;
  conversation.state = 'idle';
  for (const order of day.orders)
    order.due ||= !day.behind && order.conversation === conversation && order.seat === seat;
}

function cutShort(conversation: Conversation, state: Conversation['state']): void {
  if (conversation.call) conversation.call.state = 'cut';
  conversation.call = undefined;
  conversation.state = state;
}

interface Turn {
  weight: number;
  overlaps?: boolean;
  when(conversation: Conversation): boolean;
  args?(chance: Chance): string[];
  /** False where the arguments do not fit. */
  play(day: Day, conversation: Conversation, seat: Seat, args: string[]): Promise<unknown> | false | undefined;
}

/** A move of a conversation that holds a seat. */
const seated = ({ when, args, play, ...rest }: Turn): Move => ({
  ...rest,
  propose(day, chance) {
    const conversation = oneOf(chance, day.conversations.filter(when));
    return conversation && [conversation.name, ...(args?.(chance) ?? [])];
  },
  async play(day, who, given) {
    const conversation = day.conversation(who);
    const seat = conversation && day.seatOf(conversation);
    return seat !== undefined && when(seat.holder) && (await play(day, seat.holder, seat, given)) !== false;
  },
});

const isIdle = ({ state }: Conversation): boolean => state === 'idle';
const isThinking = ({ state, call }: Conversation): boolean => state === 'working' && !call;
const isCalling = ({ call }: Conversation): boolean => call !== undefined;
const isAlive = ({ state }: Conversation): boolean => state === 'idle' || state === 'working';

const interrupt: Turn['play'] = (day, conversation) => {
  cutShort(conversation, 'idle');
  return day.happen(conversation, { kind: 'interrupted' }, 'idle');
};

const kill: Turn['play'] = (_day, conversation) => void cutShort(conversation, 'killed');

export const CONVERSATION_MOVES: Record<string, Move> = {
  open: {
    weight: 14,
    propose(day, chance) {
      const name = NAMES[day.conversations.length];
      if (!name || day.conversations.filter(isAlive).length >= MOST_AT_ONCE) return undefined;
      return [name, chance.pick(CLIENTS).name, chance.pick(['shop', 'shop', 'shop', 'shop', 'shop-b', 'api'])];
    },
    play: open,
  },

  resume: {
    weight: 2,
    propose(day, chance) {
      const conversation = oneOf(
        chance,
        day.conversations.filter((each) => !isAlive(each)),
      );
      return conversation && [conversation.name];
    },
    async play(day, who) {
      const conversation = day.conversation(who);
      if (!conversation || isAlive(conversation) || !day.checkout(conversation.stands.name)) return false;
      takeSeat(day, conversation, conversation.home);
      conversation.state = 'idle';
      conversation.resumedAt = day.history.tick;
      await day.happen(conversation, { kind: 'opened', resumed: true }, 'idle');
      return true;
    },
  },

  take: seated({
    weight: 22,
    when: isIdle,
    args: (chance) => [chance.pick(KEYS), chance.pick(Object.keys(REQUESTS))],
    play(day, conversation, seat, [key = '', wording = 'fix']) {
      const text = REQUESTS[wording]?.replace('KEY', key);
      if (!text || key === conversation.stretch.item?.key) return false;
      const repos = new Set([conversation.stands, ...seat.places].map(({ repo }) => repo));
      const item = { key, repos };
      day.items.push(item);
      conversation.stretch = { began: day.history.tick, item };
      seat.places.add(conversation.stands);
      return prompt(day, conversation, seat, text);
    },
  }),

  'follow-up': seated({
    weight: 14,
    when: isIdle,
    args: (chance) => [chance.pick(Object.keys(FOLLOW_UPS))],
    play: (day, conversation, seat, [wording = 'on']) =>
      wording in FOLLOW_UPS && prompt(day, conversation, seat, FOLLOW_UPS[wording] ?? ''),
  }),

  answer: seated({
    weight: 9,
    when: isThinking,
    play: (day, conversation, seat) => answer(day, conversation, seat, false),
  }),
  ask: seated({
    weight: 3,
    when: isThinking,
    play: (day, conversation, seat) => answer(day, conversation, seat, true),
  }),
  interrupt: seated({ weight: 1, when: isThinking, play: interrupt }),
  'interrupt-call': seated({ weight: 3, overlaps: true, when: isCalling, play: interrupt }),
  kill: seated({ weight: 1, when: (conversation) => isAlive(conversation) && !conversation.call, play: kill }),
  'kill-call': seated({ weight: 1, overlaps: true, when: isCalling, play: kill }),

  idle: seated({
    weight: 2,
    when: isIdle,
    play: async (day, conversation) => (await day.happen(conversation, { kind: 'idled' }, 'idle')) !== undefined,
  }),

  exit: seated({
    weight: 10,
    when: (conversation) => isIdle(conversation) && conversation.session.turnId !== '',
    play(day, conversation) {
      conversation.state = 'ended';
      return day.happen(conversation, { kind: 'closed' }, 'ended');
    },
  }),
};
