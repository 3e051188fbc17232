import { appendEvents, openDatabase } from '@muster/db';
import { clockCorrection, type PilotEvent, preparePilotEvent } from '@muster/domain';
import type { Api } from './api.ts';
import { event } from './events.ts';

/** One run on one issue, left open, with a dirty tree, an act and a conversation. */
export function stretchOfWork(issue: number, words = 'the cart total') {
  const runId = `run-${issue}`;
  const repo = { name: 'shop', githubRepo: 'acme/shop', host: 'build-1', path: `/src/shop-${issue % 3}` };
  const file = (path: string) => ({ path, status: 'modified', hash: `h${issue}` });
  return [
    event('run.started', { runId, objective: `Fix ${words}` }),
    event('tree.observed', { repo, baseline: true, head: 'abc', files: [file('old.ts')] }),
    event('work.started', { key: `#${issue}`, title: `Wrong: ${words}`, source: 'prompt' }),
    event('message.recorded', { role: 'user', text: `Please look at ${words} — 合計` }),
    event('run.progressed', { iteration: 1, note: `Reading ${words}` }),
    event('tree.observed', { repo, head: 'abc', files: [file('old.ts'), file('cart.ts')] }),
    event('act.recorded', { kind: 'push.trunk', summary: `Pushed ${words}`, ok: true }),
    event('usage.reported', { inputTokens: 1000, outputTokens: 200, costUsd: 0.25 }),
    event('message.recorded', { role: 'assistant', text: `Done with ${words}.` }),
  ];
}

/** A small team whose log holds every type of event that a Pilot or a Lead can cause. */
export async function fillTeam({ register, lead, http }: Api) {
  const shop = await register('Shop', { instanceId: 'shop', config: { mergeAuthority: 'pr' } });
  const docs = await register('Docs', { instanceId: 'docs' });
  const helper = await register('Helper', { instanceId: 'helper', supervisorId: 'shop' });
  const gone = await register('Gone', { instanceId: 'gone' });

  await shop.report(event('agent.connected', { engine: 'codex', host: 'build-1' }), stretchOfWork(1), [
    event('work.finished', { key: '#1', outcome: 'done' }),
    event('run.ended', { outcome: 'completed', summary: 'Fixed' }),
  ]);
  await lead.tool('acknowledge_acts', { instanceId: 'shop', upTo: (await lead.status()).position });
  await shop.report(stretchOfWork(2), { ...event('work.queued', { key: '#3' }), id: 'once' });
  await helper.report(stretchOfWork(5), event('run.paused', { reason: 'question', question: 'Which currency?' }));

  const { runId } = await lead.tool('delegate_goal', { instanceId: 'docs', objective: 'Write the guide', batch: 'b' });
  await docs.report(event('run.started', { runId, objective: 'Write the guide' }), [
    event('run.paused', { reason: 'permission' }),
    event('run.resumed'),
  ]);
  const { orderId } = await lead.tool('orchestration_send_prompt', { instanceId: 'docs', prompt: 'Keep it short' });
  await docs.report(event('order.accepted', { orderId }));
  await lead.tool('stop_work', { instanceId: 'docs' });
  await http('PATCH', '/v1/instances/docs', { name: 'Manual' });

  await gone.report(event('agent.disconnected'));
  await lead.tool('orchestration_close_agent', { instanceId: 'gone' });
  return { shop, docs, helper };
}

/** All that status says of the team, less what the clock changes. */
export async function answers({ lead }: Pick<Api, 'lead'>, args: object = {}) {
  const { asOf, warnings, subordinates, ...rest } = await lead.status({ scope: 'all', ...args });
  return { ...rest, subordinates: subordinates.map(({ quietMinutes, ...entry }) => entry) };
}

/** All that is said of the team's items and of what became of them, less what the clock changes. */
export async function workAnswers({ lead }: Pick<Api, 'lead'>) {
  const { total, counts, deliveries, items } = await lead.tool('work_status');
  const { asOf, since, content, warnings, ...digest } = await lead.tool('team_digest', { since: 0 });
  return { total, counts, deliveries, items, digest, whole: (await lead.tool('work_status', { key: '1' })).items };
}

/** Appends nine events a stretch to the first workspace, far faster than through the API. */
export async function lengthenLog(url: string, instanceIds: string[], stretches: number) {
  const db = openDatabase(url);
  const correct = clockCorrection(undefined, Date.now());
  const events = Array.from({ length: stretches }, (_, index) =>
    stretchOfWork(100 + index).map((event) =>
      preparePilotEvent(instanceIds[index % instanceIds.length] as string, event as PilotEvent, correct),
    ),
  );
  await appendEvents(db, 1, events).finally(() => db.destroy());
}
