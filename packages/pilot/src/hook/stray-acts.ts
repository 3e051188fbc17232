import type { ClientHooks, Heard } from '../clients/common/client.ts';
import type { Evidence } from '../conversation/step.ts';
import type { Act } from '../evidence/acts/act.ts';
import type { PushLedger } from '../evidence/acts/push-ledger.ts';
import { type Observation, observeCommand } from '../evidence/acts/record.ts';
import { lingeringPushes, watchOfStray } from '../evidence/calls/stretches.ts';
import type { Conversation } from '../state/conversation.ts';

interface Sources {
  client: ClientHooks;
  pushes: PushLedger;
  deadline: number;
}

/** A command that is interrupted gives no result, nor does one that outlives its client's wait, yet either may have pushed. */
export async function strayActs(
  { signal, transcript }: Heard,
  known: Conversation,
  { client, pushes, deadline }: Sources,
): Promise<Pick<Evidence, 'strays' | 'unseen'>> {
  const strays = new Map<string, Act[]>();
  const unseen: Observation[] = [];
  const running = new Set<string>();
  for (const [id, { command, cwd, startedAt, agentId, asked, settled }] of Object.entries(known.calls)) {
    if (agentId && agentId in known.subagents && signal.kind !== 'session.ended') running.add(id);
    if (settled || running.has(id)) continue;
    const exitCode = client.exitCodeInTranscript?.(transcript, id);
    const watch = watchOfStray(pushes, id, signal.kind === 'turn.interrupted');
    const { acts, blind } = await observeCommand({ command, cwd, exitCode, startedAt, deadline }, watch);
    const mayNotHaveRun = asked && exitCode === undefined;
    strays.set(id, mayNotHaveRun ? doneBySomeone(acts) : acts);
    if (blind && !mayNotHaveRun) unseen.push({ acts: [], blind });
    // A client that would have logged the command's end has left it running.
    const stretch = client.exitCodeInTranscript && signal.kind === 'turn.ended' ? pushes.find(id) : undefined;
    if (stretch && exitCode === undefined && !asked && !stretch.typed) pushes.note({ ...stretch, kind: 'background' });
    else pushes.end(id);
  }
  unseen.push(...(await lingeringPushes(pushes, (id) => !running.has(id), deadline)));
  if (signal.kind === 'session.ended') pushes.endAll();
  return { strays, unseen };
}

/** A call that waited for permission may never have run, and the person who was asked may have done it by hand. */
const doneBySomeone = (acts: Act[]): Act[] => acts.filter(({ ok }) => ok).map((act) => ({ ...act, ok: null }));
