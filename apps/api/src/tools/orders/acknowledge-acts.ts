import { lastFlaggedAct, readSubtree } from '@muster/db';
import { type ActTotals, type AgentReplay, count, factKey, type Named, OWNER } from '@muster/domain';
import { toJson, warningList, withWarnings } from '@muster/payload';
import { z } from 'zod';
import { requireInLog } from '../../reading/require-in-log.ts';
import { agentRef } from '../arguments.ts';
import { findSubordinates } from '../find-subordinate.ts';
import { defineTool, type ToolCall } from '../tool.ts';
import { decideOnState } from './decide-on-state.ts';

/** Those that the worker has not projected yet are only in the replay. */
function lastUnprojected({ changedKeys, facts }: AgentReplay, upTo: number): ActTotals | undefined {
  const flagged = [...changedKeys]
    .filter((key) => key.startsWith(factKey('act', '')))
    .map((key) => facts.get(key) as ActTotals);
  return flagged.findLast(({ position }) => position <= upTo);
}

/** A closed agent's acts can be acknowledged too. */
async function whoseActs(call: ToolCall, wanted: string): Promise<string> {
  if (call.leadId === OWNER) return wanted;
  const { db, id } = call.workspace;
  const [agent] = await findSubordinates(db, call, [wanted], await readSubtree(db, id, call.leadId), false);
  return (agent as Named).instanceId;
}

const reply = z.object({ acknowledged: z.int(), warnings: warningList });

export const acknowledgeActs = defineTool({
  name: 'acknowledge_acts',
  description:
    "Clear an agent's irreversible acts, violations and events_lost, after you have told the owner. They stay in the history.",
  input: z.object({ instanceId: agentRef, upTo: count.describe('The position of the reply that showed them') }),
  reply,
  effect: 'orders',
  async run({ instanceId: wanted, upTo }, call) {
    const instanceId = await whoseActs(call, wanted);
    const acknowledged = await decideOnState(call.workspace, instanceId, async ({ replay, head }, db, scope) => {
      requireInLog('upTo', upTo, head);
      const through = lastUnprojected(replay, upTo) ?? (await lastFlaggedAct(db, scope, instanceId, upTo));
      const fresh = (through?.acts ?? 0) - replay.state.acts.acknowledged.acts;
      const gap = replay.state.acts.lost?.position;
      const lost = gap !== undefined && gap <= upTo ? gap : undefined;
      return async (_locked, record) => {
        if (fresh <= 0 && lost === undefined) return 0;
        const data = { by: call.leadId, through: through?.position ?? 0, lost };
        await record(instanceId, { type: 'acts.acknowledged', data });
        return Math.max(0, fresh);
      };
    });
    return toJson(reply, withWarnings({ acknowledged }, call.warnings));
  },
});
