import { newId, readFacts } from '@muster/db';
import { type Core, factKey, identifier, type Run, type ServerEvent } from '@muster/domain';
import { toJson, warningList, withWarnings } from '@muster/payload';
import { z } from 'zod';
import { agentRef } from '../arguments.ts';
import { runNotFound } from '../find-runs.ts';
import { defineTool } from '../tool.ts';
import { decideOnState } from './decide-on-state.ts';
import { deliveryWarnings } from './delivery.ts';
import { orderTarget } from './issue-order.ts';

const reply = z.object({
  state: z.enum(['requested', 'already_requested', 'cancelled', 'nothing_running']),
  runId: z.string().optional(),
  otherRunOpen: z.string().optional(),
  goalsStillQueued: z.int().optional(),
  promptsStillQueued: z.int().optional(),
  warnings: warningList,
});
type Reply = z.infer<typeof reply>;

export const stopOrder = (by: string, runId: string): ServerEvent => ({
  type: 'order.issued',
  data: { orderId: newId('ord'), kind: 'stop', by, runId },
});

export const queuedGoals = ({ pending }: Core): string[] => pending.flatMap(({ runId }) => runId ?? []);

function stateOf({ open }: Core, run: Run | undefined): Reply['state'] {
  if (run?.state === 'queued') return 'cancelled';
  if (run?.state !== 'open') return 'nothing_running';
  return open?.stopRequestedAt === undefined ? 'requested' : 'already_requested';
}

/** What the stop leaves, so that no state passes for an agent at rest. */
function stillToDo(core: Core, stopped: string | undefined): Omit<Reply, 'state' | 'runId'> {
  const goals = queuedGoals(core);
  return {
    otherRunOpen: core.open?.runId === stopped ? undefined : core.open?.runId,
    goalsStillQueued: goals.filter((goal) => goal !== stopped).length || undefined,
    promptsStillQueued: core.pending.length - goals.length || undefined,
  };
}

export const stopWork = defineTool({
  name: 'stop_work',
  description:
    'Ask an agent to stop its open run, or cancel a queued goal. requested is not stopped: the run ends only when the agent ends it.',
  input: z.object({
    instanceId: agentRef,
    runId: identifier.optional().describe('Default: the open run, else the next goal'),
  }),
  reply,
  effect: 'ends',
  async run(args, call) {
    const { workspace, leadId } = call;
    const { instanceId } = await orderTarget(workspace.db, call, args.instanceId);
    const stopped = await decideOnState(workspace, instanceId, async ({ replay }, db, scope) => {
      const { core } = replay.state;
      const runId = args.runId ?? core.open?.runId ?? queuedGoals(core)[0];
      const key = factKey('run', runId ?? '');
      const run =
        (replay.facts.get(key) as Run | undefined) ??
        (await readFacts<Run>(db, scope, [{ instanceId, key }]))[0] ??
        undefined;
      // "Nothing running" for a mistyped id would be a false comfort while the agent works on.
      if (runId !== undefined && !run && core.open) throw runNotFound(runId);
      const state = stateOf(core, run);
      return async (_locked, record) => {
        if (runId !== undefined && (state === 'requested' || state === 'cancelled'))
          await record(instanceId, stopOrder(leadId, runId));
        return {
          state,
          runId: run && runId,
          ...stillToDo(core, runId),
        };
      };
    });
    const delivery = stopped.state.endsWith('requested') ? await deliveryWarnings(workspace, instanceId, 'stop') : [];
    return toJson(reply, withWarnings(stopped, [...call.warnings, ...delivery]));
  },
});
