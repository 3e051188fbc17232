import { join } from 'node:path';
import type { MergeAuthority, PilotEvent } from '@muster/domain';
import { enforcedAuthority, reportActs, reportCallInRun } from '../conversation/calls.ts';
import { type Abilities, isCallSignal, type Reply, type Signal } from '../conversation/signal.ts';
import { PushLedger } from '../evidence/acts/push-ledger.ts';
import { gatherCallEvidence } from '../evidence/calls/judge.ts';
import { Reporter } from '../reporter/reporter.ts';
import { fingerprint } from '../system/fingerprint.ts';
import { JsonFile } from '../system/json-file.ts';
import type { ServerLink } from './server-link.ts';

/**
 * Under `muster run` or `muster pilot` the run is the parent's, and no seat is taken. The hook adds what the parent
 * cannot see or do: tool calls where it does not read the client's stream, and denials.
 */
export async function hookBeneathRun(
  signal: Signal,
  can: Abilities,
  env: NodeJS.ProcessEnv,
  link: ServerLink,
  deadline: number,
  dataDir: string,
): Promise<Reply> {
  const { MUSTER_RUN_ID: runId, MUSTER_INSTANCE_ID: instanceId, MUSTER_ENGINE_STREAM: parentReads } = env;
  // Learnt ahead of the calls, in case the server is away by then.
  if (signal.kind === 'prompt' && can.deny) await parentAuthority(env, link, dataDir);
  if (!isCallSignal(signal) || (parentReads && signal.kind !== 'call.starting')) return { context: [] };
  const ledger = instanceId && !parentReads ? new PushLedger(dataDir, instanceId) : undefined;
  const evidence = await gatherCallEvidence(signal, { guarded: can.deny, deadline, ledger });
  const authority = evidence.planned?.length ? await parentAuthority(env, link, dataDir) : undefined;
  const events: PilotEvent[] = [];
  const reporter = new Reporter({ send: (event) => events.push(event), runId });
  const deny = (parentReads ? reportActs : reportCallInRun)(reporter, signal, { ...evidence, authority });
  if (deny) ledger?.end(signal.call.id ?? '');
  if (instanceId) link.keep({ instanceId, name: instanceId }, events);
  return { context: [], deny };
}

/** The Pilot loop hands its config down. `muster run` reads none, so the server is asked, and its last word stands. */
async function parentAuthority(
  env: NodeJS.ProcessEnv,
  link: ServerLink,
  dataDir: string,
): Promise<MergeAuthority | undefined> {
  if (env.MUSTER_ENGINE_STREAM || !env.MUSTER_INSTANCE_ID) {
    return (['pr', 'none'] as const).find((known) => known === env.MUSTER_ENFORCE_AUTHORITY);
  }
  const file = join(dataDir, 'authority', `${fingerprint(env.MUSTER_INSTANCE_ID)}.json`);
  const known = new JsonFile<{ authority?: MergeAuthority }>(file, () => ({}));
  const inbox = await link.inbox(env.MUSTER_INSTANCE_ID);
  const authority = inbox && enforcedAuthority(inbox.config);
  try {
    if (!inbox) return known.read().authority;
    if (known.read().authority !== authority) known.write({ authority });
  } catch {
    // A data folder that fails must not lift the guard.
  }
  return authority;
}
