import type { Order } from '@muster/domain';
import type { Conversation } from '../state/conversation.ts';
import { fingerprint } from '../system/fingerprint.ts';
import { AUTHORITY_RULES } from './calls.ts';
import { endRun, startRun } from './runs.ts';
import { isCallSignal, joinContext } from './signal.ts';
import type { Step } from './step.ts';
import { limitReached } from './usage.ts';
import { itemsNamedIn, NO_ITEMS, takePromptedItem } from './work-item.ts';

/** More than an inbox holds, so that an order is never obeyed twice while its acceptance waits in the spool. */
const REMEMBERED_ORDERS = 200;

export const WAKE_CALL =
  'Muster: your Lead has sent an order. If it does not come with this message, end your turn, and it will follow.';

/** The server leaves out the prompts of other conversations, but not those about a run that was of none. */
export function isOpenTo({ acceptedOrders, named, run }: Conversation, order: Order): boolean {
  const { orderId, continues, conversationId } = order;
  const isOthers = named && conversationId === undefined && continues !== undefined && continues !== run?.id;
  return !isOthers && !acceptedOrders.includes(orderId);
}

function waiting({ evidence, conversation }: Step, kind: Order['kind']): Order[] {
  const orders = evidence.inbox?.orders ?? [];
  const open = orders.filter((order) => isOpenTo(conversation, order));
  const awaitsItsGoal = ({ continues }: Order): boolean =>
    open.some((each) => each.kind === 'goal' && each.runId === continues);
  return open.filter((order) => order.kind === kind && !awaitsItsGoal(order));
}

function remember({ conversation }: Step, { orderId }: Order): void {
  conversation.acceptedOrders = [...conversation.acceptedOrders, orderId].slice(-REMEMBERED_ORDERS);
}

function accept(step: Step, order: Order): void {
  remember(step, order);
  step.emit('order.accepted', { orderId: order.orderId });
}

function fromLead({ kind, text, objective, workItem, briefing }: Order): string {
  if (kind !== 'goal') return `Message from your Lead, through Muster:\n${text}`;
  const item = workItem ? `\nWork item: ${Object.values(workItem).join(' ')}` : '';
  return `A new goal from your Lead, through Muster:\n${objective}${item}${briefing ? `\n\n${briefing}` : ''}`;
}

export const isFromLead = (text: string): boolean =>
  /^(?:Message|A new goal) from your Lead, through Muster:$/m.test(text);

const fitsContext = ({ reply, can }: Step, order: Order): boolean =>
  joinContext([...reply.context, fromLead(order)]).length <= can.contextChars;

/** Marks the open run for halting if the Lead has stopped it, or it has reached a limit. */
export function noteStops(step: Step): void {
  const run = step.openRun;
  for (const stop of waiting(step, 'stop').filter(({ text }) => text === undefined)) {
    accept(step, stop);
    if (run && stop.runId === run.id) run.halt = { outcome: 'cancelled', stopReason: 'Stopped by the Lead.' };
    for (const goal of waiting(step, 'goal')) if (goal.runId === stop.runId) remember(step, goal);
  }
  if (!run) return;
  const { spent } = step.evidence.inbox ?? {};
  const costUsd = spent?.runId === run.id ? spent.costUsd : undefined;
  const stopReason = limitReached({ ...run.tokens, costUsd }, step.conversation.config);
  if (stopReason) run.halt ??= { outcome: 'failed', stopReason };
}

/**
 * A client that can stop has its run ended here, since it says nothing of a turn that was stopped. Any other, like any
 * sub-agent, can only be refused each call, so its run stays open until it gives up.
 */
export function enforceHalt(step: Step): boolean {
  const { signal, reply, conversation, can } = step;
  const halt = conversation.run?.halt;
  if (!halt) return false;
  if (signal.replyIgnored) return true;
  const advice = `${halt.stopReason} Make no more tool calls: say where the work stands, and end your turn.`;
  if (signal.kind === 'call.starting' && can.deny) reply.deny = advice;
  else if (isCallSignal(signal) && can.steer) reply.context.push(advice);
  if (can.stop && !signal.subagentId) {
    reply.halt = `Muster: ${halt.stopReason}`;
    endRun(step, halt);
  }
  return true;
}

/** Gives the model the Lead's prompts in mid-turn. One too long for that waits, with those behind it, for the turn's end. */
export function deliverPrompts(step: Step): void {
  if (!step.openRun || step.signal.subagentId || !step.can.steer) return;
  for (const order of waiting(step, 'prompt')) {
    if (!fitsContext(step, order)) return;
    takeUp(step, order);
    step.reply.context.push(fromLead(order));
  }
}

/** At the end of a turn, keeps it going with the Lead's next prompt or, once the run is over, its next goal. */
export function carryOn(step: Step, kind: 'prompt' | 'goal'): boolean {
  const [order] = waiting(step, kind);
  const blocks = step.conversation.run?.blocksInARow ?? 0;
  if (!order || blocks >= step.can.continuations) return false;
  takeUp(step, order);
  step.reply.carryOn = fromLead(order);
  if (step.openRun) step.openRun.blocksInARow = blocks + 1;
  return true;
}

/** Begins a turn that was woken for an order. One too long for a hook's context waits for the turn's end. */
export function answerWakeCall(step: Step): void {
  const [order] = [...waiting(step, 'prompt'), ...waiting(step, 'goal')];
  if (!order || !fitsContext(step, order)) return;
  takeUp(step, order);
  step.reply.context.push(fromLead(order));
}

function takeUp(step: Step, order: Order): void {
  const objective = order.text ?? order.objective ?? '';
  const named = order.workItem ? NO_ITEMS : itemsNamedIn(step, objective);
  if (order.kind === 'goal' && order.runId) {
    // Starting a goal's run is what accepts it.
    startRun(step, { objective, named, goal: { runId: order.runId, workItem: order.workItem } });
    remember(step, order);
    return;
  }
  if (step.openRun) takePromptedItem(step, named.asked);
  else startRun(step, { objective, named });
  accept(step, order);
}

export const REPORT_WORK_HINT =
  'When you pick up an issue or ticket that the prompt did not single out, call the ' +
  'report_work tool with its key (such as #42); call it again with an outcome when you are done with the item.';

/** Tells the model of work that was taken from it, and its standing instructions: once, and again whenever they change. */
export function brief(step: Step): void {
  const { signal, conversation, reply, can } = step;
  if (signal.subagentId || (isCallSignal(signal) && !can.steer)) return;
  for (const notice of waiting(step, 'stop').filter(({ text }) => text !== undefined)) {
    accept(step, notice);
    reply.context.push(fromLead(notice));
  }
  const { instructions, mergeAuthority } = conversation.config;
  const text = [instructions, mergeAuthority && AUTHORITY_RULES[mergeAuthority]].filter(Boolean).join('\n');
  const digest = text ? fingerprint(text) : undefined;
  if (digest === conversation.briefed) return;
  conversation.briefed = digest;
  reply.context.push(
    text
      ? `Standing instructions from your Lead, through Muster, in place of any earlier ones:\n${text}`
      : 'Your Lead has withdrawn its standing instructions.',
  );
}
