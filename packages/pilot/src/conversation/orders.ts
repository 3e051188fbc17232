import type { Order } from '@muster/domain';
import { joinContext, MAX_CONTEXT_CHARS } from '../clients/common/hook-reply.ts';
import { endRun, startRun } from './runs.ts';
import type { Step } from './step.ts';
import { claimPrompted, itemsNamedIn } from './work-item.ts';

/** More than an inbox holds, so that an order is never obeyed twice while its acceptance waits in the spool. */
const REMEMBERED_ORDERS = 200;
/** Claude Code ignores a ninth instruction in a row at the end of a turn. */
const MAX_BLOCKS_IN_A_ROW = 8;

export const WAKE_CALL =
  'Muster: your Lead has sent an order. If it does not come with this message, end your turn, and it will follow.';

function waiting({ evidence, conversation }: Step, kind: Order['kind']): Order[] {
  const orders = evidence.inbox?.orders ?? [];
  return orders.filter((order) => order.kind === kind && !conversation.acceptedOrders.includes(order.orderId));
}

function remember({ conversation }: Step, { orderId }: Order): void {
  conversation.acceptedOrders = [...conversation.acceptedOrders, orderId].slice(-REMEMBERED_ORDERS);
}

function accept(step: Step, order: Order): void {
  remember(step, order);
  step.emit('order.accepted', { orderId: order.orderId });
}

function fromLead({ kind, text, objective, workItem }: Order): string {
  if (kind === 'prompt') return `Message from your Lead, through Muster:\n${text}`;
  const item = workItem ? `\nWork item: ${Object.values(workItem).join(' ')}` : '';
  return `A new goal from your Lead, through Muster:\n${objective}${item}`;
}

const fitsContext = ({ reply }: Step, order: Order): boolean =>
  joinContext([...reply.context, fromLead(order)]).length <= MAX_CONTEXT_CHARS;

/** Marks the open run for halting if the Lead has stopped it, or it has used up its tokens. */
export function noteStops(step: Step): void {
  const run = step.openRun;
  for (const stop of waiting(step, 'stop')) {
    accept(step, stop);
    if (run && stop.runId === run.id) run.halt = { outcome: 'cancelled', stopReason: 'Stopped by the Lead.' };
    for (const goal of waiting(step, 'goal')) if (goal.runId === stop.runId) remember(step, goal);
  }
  const { maxTokens = Infinity } = step.conversation.config;
  const used = (run?.tokens?.inputTokens ?? 0) + (run?.tokens?.outputTokens ?? 0);
  if (run && used >= maxTokens) {
    run.halt ??= { outcome: 'failed', stopReason: `maxTokens reached: the run used ${used} of ${maxTokens}.` };
  }
}

/**
 * Claude Code can be made to end its turn, and sends no Stop hook afterwards. Codex, like any sub-agent, can only be
 * refused each call, so its run stays open until it gives up.
 */
export function enforceHalt(step: Step): boolean {
  const { hook, reply, conversation } = step;
  const halt = conversation.run?.halt;
  if (!halt) return false;
  const advice = `${halt.stopReason} Make no more tool calls: say where the work stands, and end your turn.`;
  if (hook.event === 'PreToolUse') reply.deny = advice;
  else if (hook.event === 'PostToolUse') reply.context.push(advice);
  if (hook.client === 'claude-code' && !hook.agentId && hook.event !== 'PostToolUseFailure') {
    reply.halt = `Muster: ${halt.stopReason}`;
    endRun(step, halt);
  }
  return true;
}

/** Gives the model the Lead's prompts in mid-turn. One too long for that waits, with those behind it, for the turn's end. */
export function deliverPrompts(step: Step): void {
  if (!step.openRun || step.hook.agentId) return;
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
  if (!order || (step.hook.client === 'claude-code' && blocks >= MAX_BLOCKS_IN_A_ROW)) return false;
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
  const named = itemsNamedIn(step, objective);
  if (order.kind === 'goal' && order.runId) {
    // Starting a goal's run is what accepts it.
    startRun(step, { objective, named, goal: { runId: order.runId, workItem: order.workItem } });
    remember(step, order);
    return;
  }
  if (step.openRun) claimPrompted(step, named);
  else startRun(step, { objective, named });
  accept(step, order);
}
