import { type PilotEvent, preparePilotEvent, workItemRef, workOutcome } from '@muster/domain';
import { withWarnings } from '@muster/payload';
import { defineTool } from '../tool.ts';

export const reportWork = defineTool({
  name: 'report_work',
  description:
    'Tell your own Lead which issue you are starting or, with outcome, how it ended. Not for the work of your subordinates.',
  input: workItemRef.extend({ outcome: workOutcome.optional() }),
  effect: 'orders',
  async run({ outcome, ...item }, { workspace, leadId, warnings }) {
    const event: PilotEvent = outcome
      ? { type: 'work.finished', data: { key: item.key, outcome } }
      : { type: 'work.started', data: { ...item, source: 'declared' } };
    await workspace.appender.append([preparePilotEvent(leadId, event, Date.parse)]);
    return JSON.stringify(withWarnings({ key: item.key, status: outcome ?? 'running' }, warnings));
  },
});
