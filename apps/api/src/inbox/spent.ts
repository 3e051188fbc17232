import { type Inbox, Refusal } from '@muster/domain';
import { z } from 'zod';
import { readPresent } from '../tools/orders/present-state.ts';
import type { Workspace } from '../workspace/workspaces.ts';

export const spent = z
  .object({ runId: z.string(), costUsd: z.number() })
  .optional()
  .describe('What the open run has cost, given while maxCostUsd is set');

/** Only the server has the prices, so a Pilot that counts tokens learns here that it has reached its limit. */
export async function readSpent(
  workspace: Workspace,
  instanceId: string,
  { config }: Inbox,
): Promise<z.infer<typeof spent>> {
  if (config.maxCostUsd === undefined) return undefined;
  try {
    const open = await readPresent(workspace, instanceId, async ({ replay }) => replay.state.core.open);
    const costUsd = open?.tally.usage.costUsd;
    return open && costUsd !== undefined ? { runId: open.runId, costUsd } : undefined;
  } catch (error) {
    // Orders must arrive even while the log is too new for this server to fold.
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
