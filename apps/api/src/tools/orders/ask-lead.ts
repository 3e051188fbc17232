import { findAgent, readInbox } from '@muster/db';
import { type PilotEvent, preparePilotEvent, prose } from '@muster/domain';
import { clip, toJson, warningList, withWarnings } from '@muster/payload';
import { z } from 'zod';
import { defineTool, type ToolCall } from '../tool.ts';
import { readPresent } from './present-state.ts';

/** What the rest of the reply may take. */
const FRAME_BYTES = 1000;

const reply = z.object({
  state: z.enum(['asked', 'answered', 'nothing_asked']),
  asked: z.enum(['lead', 'owner']).optional(),
  answer: z.string().optional(),
  note: z.string().optional(),
  warnings: warningList,
});
type Reply = z.infer<typeof reply>;

const NOTE =
  'Go on with whatever does not depend on the answer. Unless it comes to you as a prompt, fetch it by calling ask_lead with no question.';

const report = ({ workspace, leadId }: ToolCall, event: PilotEvent): Promise<unknown> =>
  workspace.appender.append([preparePilotEvent(leadId, event, Date.parse)]);

async function stillAsked({ workspace, leadId }: ToolCall): Promise<Reply> {
  const caller = await findAgent(workspace.db, workspace.id, leadId);
  return { state: 'asked', asked: caller?.supervisorId ? 'lead' : 'owner', note: NOTE };
}

/** A Lead that only has the tools reads no inbox, so it accepts its answer here. */
async function fetchAnswer(call: ToolCall): Promise<Reply> {
  const { workspace, leadId, budget } = call;
  const asked = await readPresent(workspace, leadId, async ({ replay }) => replay.state.core.asked);
  if (!asked) return { state: 'nothing_asked' };
  const { orders } = await readInbox(workspace.db, workspace.id, leadId);
  const prompt = orders.find(({ orderId }) => orderId === asked.answerId);
  if (!prompt) return stillAsked(call);
  await report(call, { type: 'order.accepted', data: { orderId: prompt.orderId } });
  return { state: 'answered', answer: clip(prompt.text, budget - FRAME_BYTES) };
}

export const askLead = defineTool({
  name: 'ask_lead',
  description:
    'Pass a question that you cannot decide up to your own Lead or, if you have none, to the owner. With no question, fetch the answer.',
  input: z.object({ question: prose().optional() }),
  reply,
  effect: 'reports',
  async run({ question }, call) {
    if (!question?.trim()) return toJson(reply, withWarnings(await fetchAnswer(call), call.warnings));
    await report(call, { type: 'question.asked', data: { question } });
    return toJson(reply, withWarnings(await stillAsked(call), call.warnings));
  },
});
