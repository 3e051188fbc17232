import type { MergeAuthority, PilotEvent } from '@muster/domain';
import type { Hook, ToolCall } from '../clients/common/hook-payload.ts';
import type { Reply } from '../clients/common/hook-reply.ts';
import { denyBeyond } from '../conversation/authority.ts';
import { describeCall, shellCommandOf } from '../evidence/calls/tool-call.ts';
import { plannedActsOf, resultOf } from './gather.ts';
import type { Courier } from './server-link.ts';

/**
 * Under `muster run` or `muster pilot` the run is the parent's, and no seat is taken. The hook adds what the parent
 * cannot see or do: tool calls where it does not read the client's stream, and denials.
 */
export async function hookBeneathRun(
  hook: Hook,
  env: NodeJS.ProcessEnv,
  courier: Courier,
  deadline: number,
): Promise<Reply> {
  const { MUSTER_RUN_ID: runId, MUSTER_INSTANCE_ID: instanceId, MUSTER_ENGINE_STREAM: parentReads } = env;
  const reply: Reply = { context: [] };
  const { tool } = hook;
  if (!tool || hook.event === 'PermissionRequest') return reply;
  const events: PilotEvent[] = [];
  const record = ({ type, data }: PilotEvent): number => events.push({ type, data: { ...data, runId } } as PilotEvent);

  const planned = hook.event === 'PreToolUse' ? await plannedActsOf(hook, deadline) : [];
  if (planned.length > 0) {
    const denial = denyBeyond(await enforcedAuthority(env, courier), planned);
    reply.deny = denial?.reason;
    for (const data of denial?.attempts ?? []) record({ type: 'act.recorded', data });
  }
  if (!parentReads) (await eventsOfCall(hook, tool, deadline)).forEach(record);
  if (instanceId) courier.keep({ instanceId, name: instanceId }, events);
  return reply;
}

/** The Pilot loop hands its config down. `muster run` reads none, so the server is asked. */
async function enforcedAuthority(env: NodeJS.ProcessEnv, courier: Courier): Promise<MergeAuthority | undefined> {
  if (env.MUSTER_ENGINE_STREAM || !env.MUSTER_INSTANCE_ID) {
    return (['pr', 'none'] as const).find((known) => known === env.MUSTER_ENFORCE_AUTHORITY);
  }
  const config = (await courier.inbox(env.MUSTER_INSTANCE_ID))?.config;
  return config?.enforceAuthority ? config.mergeAuthority : undefined;
}

async function eventsOfCall(hook: Hook, tool: ToolCall, deadline: number): Promise<PilotEvent[]> {
  const result = await resultOf(hook, undefined, deadline);
  const command = result && shellCommandOf(tool);
  return [
    { type: 'run.progressed', data: { note: describeCall(tool), command, ok: result?.ok } },
    ...(result?.acts ?? []).map((data) => ({ type: 'act.recorded' as const, data })),
    // `muster report work` reports to the parent's run by itself.
    ...(result && !command ? result.declaredWork : []),
  ];
}
