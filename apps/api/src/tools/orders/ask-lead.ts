import { findAgent } from '@muster/db';
import { preparePilotEvent, prose } from '@muster/domain';
import { toJson, warningList, withWarnings } from '@muster/payload';
import { z } from 'zod';
import { defineTool } from '../tool.ts';

const reply = z.object({ asked: z.enum(['lead', 'owner']), note: z.string(), warnings: warningList });

const NOTE = 'The answer will come to your inbox as a prompt. Go on with whatever does not depend on it.';

export const askLead = defineTool({
  name: 'ask_lead',
  description:
    'Pass a question that you cannot decide up to your own Lead or, if you have none, to the owner. The answer comes as a prompt.',
  input: z.object({ question: prose().refine((text) => text.trim() !== '', 'is empty; say what you need to know') }),
  reply,
  effect: 'reports',
  async run(data, { workspace, leadId, warnings }) {
    const caller = await findAgent(workspace.db, workspace.id, leadId);
    await workspace.appender.append([preparePilotEvent(leadId, { type: 'question.asked', data }, Date.parse)]);
    const asked = caller?.supervisorId ? ('lead' as const) : ('owner' as const);
    return toJson(reply, withWarnings({ asked, note: NOTE }, warnings));
  },
});
