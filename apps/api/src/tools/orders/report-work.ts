import { type PilotEvent, preparePilotEvent, workItemRef, workOutcome } from '@muster/domain';
import { toJson, warningList, withWarnings } from '@muster/payload';
import { z } from 'zod';
import { defineTool } from '../tool.ts';

const reply = z.object({ key: z.string(), status: z.enum(['running', ...workOutcome.options]), warnings: warningList });

export const reportWork = defineTool({
  name: 'report_work',
  description:
    'Tell your own Lead which issue you are starting or, with outcome, how it ended. Not for the work of your subordinates.',
  input: workItemRef.extend({ outcome: workOutcome.optional() }),
  reply,
  effect: 'reports',
  async run({ outcome, ...item }, { workspace, leadId, warnings }) {
    const event: PilotEvent = outcome
      ? { type: 'work.finished', data: { key: item.key, outcome } }
      : { type: 'work.started', data: { ...item, source: 'declared' } };
    await workspace.appender.append([preparePilotEvent(leadId, event, Date.parse)]);
    return toJson(reply, withWarnings({ key: item.key, status: outcome ?? ('running' as const) }, warnings));
  },
});
