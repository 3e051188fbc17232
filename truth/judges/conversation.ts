import { type Conversation, isOpen, type Order } from '../oracle/facts.ts';
import type { Truth } from '../oracle/truth.ts';
import type { Hearing } from './hearing.ts';
import { names } from './replies.ts';
import { type Tally, verdictOf } from './tally.ts';

const ACTIVITY: Record<Conversation['told'], string> = {
  idle: 'idle',
  working: 'working',
  asking: 'needs_input',
  ended: 'offline',
};

const wasHeard = ({ conversation, text }: Order): boolean => conversation.heard.includes(text);

const waitingOrders = ({ truth, seat }: Hearing): Order[] =>
  truth.orders.filter((order) => order.seat === seat && order.id && !wasHeard(order));

export function judgeActivity(hearing: Hearing): void {
  const { seat, entry, note } = hearing;
  const { holder } = seat;
  const fair = [ACTIVITY[holder.told]];
  if (holder.state === 'idle') fair.push('idle');
  if (holder.state === 'killed') fair.push('stalled', 'offline');
  if (!isOpen(holder) && holder.endedOnQuestion) fair.push('needs_input');
  if (!isOpen(holder) && waitingOrders(hearing).length > 0) fair.push('waiting');
  const verdict = entry.activity === 'unknown' ? 'unknown' : verdictOf(fair.includes(entry.activity));
  note({ kind: 'activity', said: entry.activity, verdict, truth: `${holder.name} is ${fair.join(' or ')}` });

  if (entry.conversation === undefined) return;
  const state = holder.told === 'ended' ? 'ended' : 'open';
  const holds = entry.conversation === state || holder.state === 'killed';
  note({
    kind: 'conversation',
    said: entry.conversation,
    verdict: verdictOf(holds),
    truth: `${holder.name}'s is ${state}`,
  });
}

export function judgeItem({ seat, entry, note }: Hearing): void {
  const { stretch, resumedAt = -1, name } = seat.holder;
  const { item } = stretch;
  const { workItem, lastWorkItem } = entry;
  const mayBeLost = resumedAt >= stretch.began;
  const truth = `${name} is on ${item?.key ?? 'no item'}`;
  if (workItem) note({ kind: 'item', said: workItem.key, verdict: verdictOf(workItem.key === item?.key), truth });
  else if (isOpen(seat.holder))
    note({ kind: 'item', said: 'no item', verdict: item && mayBeLost ? 'unknown' : verdictOf(!item), truth });

  const repo = workItem?.repo;
  if (repo && item?.key === workItem.key) {
    const repos = [...item.repos];
    note({
      kind: 'item.repo',
      about: item.key,
      said: repo,
      verdict: verdictOf(repos.some((each) => names(repo, each))),
      truth: `it is of ${repos.join(' or ')}`,
    });
  }
  if (lastWorkItem && seat.holder.resumedAt === undefined) {
    const last = seat.lastItem?.key;
    note({
      kind: 'item.last',
      said: lastWorkItem.key,
      verdict: verdictOf(lastWorkItem.key === last),
      truth: `its last was ${last ?? 'none'}`,
    });
  }
}

export function judgeListedOrders(hearing: Hearing): void {
  const { seat, entry, note } = hearing;
  const waiting = waitingOrders(hearing);
  const listed = Array.isArray(entry.orders) ? entry.orders : [];
  for (const { orderId } of listed) {
    const verdict = verdictOf(waiting.some(({ id }) => id === orderId));
    note({ kind: 'order.listed', about: orderId, said: 'that it waits', verdict, truth: 'it has been delivered' });
  }
  // The order of a conversation that has ended may have been withdrawn.
  for (const { id, conversation } of listed.length === 0 ? waiting : []) {
    if (conversation !== seat.holder || conversation.told === 'ended' || conversation.resumedAt !== undefined) continue;
    note({ kind: 'order.listed', about: id, said: 'that no order waits', verdict: 'false', truth: 'this one does' });
  }
}

export function judgeDeliveredOrders({ orders, conversations }: Truth, tally: Tally): void {
  for (const order of orders) {
    const { text, conversation } = order;
    const note = tally.about(order.seat.name);
    const hearers = conversations.filter(({ heard }) => heard.includes(text));
    const truth = `it was for ${conversation.name}`;
    for (const { name } of hearers) {
      note({
        kind: 'order.reached',
        about: `"${text}" to ${name}`,
        said: 'it',
        verdict: verdictOf(name === conversation.name),
        truth,
      });
    }
    if (hearers.length === 0 && order.id && order.due && conversation.resumedAt === undefined) {
      note({
        kind: 'order.reached',
        about: `"${text}"`,
        said: 'it to nobody',
        verdict: 'false',
        truth: `${truth}, whose turn has ended since`,
      });
    }
  }
}
