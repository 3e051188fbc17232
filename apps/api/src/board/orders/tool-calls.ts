import { findAgent, findGoals, pendingOrders, readGoals } from '@muster/db';
import { namedRepo, OWNER, Refusal } from '@muster/domain';
import { agentNotFound } from '../../access/access.ts';
import { readPresent } from '../../tools/orders/present-state.ts';
import type { Workspace } from '../../workspace/workspaces.ts';
import { movableRuns } from '../handover.ts';
import { questionOf } from '../question.ts';
import type { AgentOrder, BacklogOrder, OwnerOrder } from '../replies.ts';

type ToolCall = [tool: string, args: object];

/** The tools take the owner's word for an id. */
async function requireAgent({ db, id }: Workspace, instanceId: string, mayBeClosed = false): Promise<void> {
  const agent = await findAgent(db, id, instanceId);
  if (!agent) throw agentNotFound('instanceId', instanceId);
  if (agent.closed && !mayBeClosed) throw new Refusal('agent_closed', 'The agent is closed.');
}

/** An answer is for one question, and must not reach the agent as the answer to the next. */
async function runThatAsked(workspace: Workspace, instanceId: string, askedAt: number): Promise<string | undefined> {
  const question = await readPresent(workspace, instanceId, async ({ replay }) => questionOf(replay.state));
  if (question?.askedAt === askedAt) return question.runId;
  throw new Refusal('question_closed', 'The agent has moved on from that question, so this was not sent.');
}

/** A handover takes whatever the agent has, which must still be what the page named. */
async function requireHeld(workspace: Workspace, instanceId: string, runId: string): Promise<void> {
  const [first] = await readPresent(workspace, instanceId, async ({ replay }) => movableRuns(replay.state));
  if (first !== runId) throw new Refusal('agent_busy', 'The agent has moved on from that work.');
}

/** The call that withdraws a goal would stop it once it has begun. */
async function requireUnbegun({ db, id }: Workspace, runId: string): Promise<void> {
  const [queued] = await readGoals(db, id, OWNER, { runIds: [runId] });
  if (queued && queued.state !== 'given') return;
  const [given] = await findGoals(db, id, [runId]);
  if (given && (await pendingOrders(db, id, given.instanceId)).some((order) => order.runId === runId)) return;
  throw new Refusal('order_not_waiting', 'The goal waits no longer.');
}

/** An item as a person types it: `300`, `#300` or the address of an issue. */
function itemOf(typedItem = ''): { key: string; url?: string } | undefined {
  const text = typedItem.trim();
  if (!text) return undefined;
  const issue = /^https?:\/\/\S+\/(?:issues|pull|merge_requests)\/(\d+)/.exec(text)?.[1];
  return issue ? { key: `#${issue}`, url: text } : { key: text.replace(/^#?\s*(\d+)$/, '#$1') };
}

/** An address may be of another repository's issue, so its key names the repository. */
function keysOf(typedItems = ''): string[] {
  const items = typedItems.split(/[\s,;]+/).flatMap((word) => itemOf(word) ?? []);
  return items.map(({ key, url }) => (url ? `${namedRepo({ key, url }) ?? ''}${key}` : key));
}

async function callForAgent(workspace: Workspace, order: AgentOrder): Promise<ToolCall> {
  const { instanceId } = order;
  await requireAgent(workspace, instanceId, order.action === 'acknowledge');
  switch (order.action) {
    case 'prompt': {
      const { askedAt, text, key } = order;
      const runId = askedAt === undefined ? order.runId : await runThatAsked(workspace, instanceId, askedAt);
      return ['orchestration_send_prompt', { instanceId, prompt: text, runId, idempotencyKey: key }];
    }
    case 'goal':
      return [
        'delegate_goal',
        { instanceId, objective: order.text, workItem: itemOf(order.item), idempotencyKey: order.key },
      ];
    case 'stop':
      return ['stop_work', { instanceId, runId: order.runId }];
    case 'withdraw':
      return ['stop_work', { instanceId, orderId: order.orderId }];
    case 'acknowledge':
      return ['acknowledge_acts', { instanceId, upTo: order.upTo }];
    case 'handOver':
      if (order.to !== undefined) await requireAgent(workspace, order.to);
      await requireHeld(workspace, instanceId, order.runId);
      return ['reassign_work', { instanceId, to: order.to }];
  }
}

async function callForBacklog(workspace: Workspace, order: BacklogOrder): Promise<ToolCall> {
  if (order.action === 'unqueue') {
    await requireUnbegun(workspace, order.runId);
    return ['stop_work', { runId: order.runId }];
  }
  const { repo, text, item, key } = order;
  const after = keysOf(order.after);
  const afterLanded = (after.length > 0 && order.afterLanded) || undefined;
  return ['delegate_goal', { repo, objective: text, workItem: itemOf(item), after, afterLanded, idempotencyKey: key }];
}

export function toolCallFor(workspace: Workspace, order: OwnerOrder): Promise<ToolCall> {
  return 'instanceId' in order ? callForAgent(workspace, order) : callForBacklog(workspace, order);
}
