import { expect, test } from 'vitest';
import { runPostgresTool, until } from '../../../../faults/rig/index.ts';
import { event } from '../support/index.ts';
import { overMcp, started, useStage } from './stage.ts';

const stage = useStage({ env: { MUSTER_LOG_LEVEL: 'trace' } });

const HIDDEN = 'Zq7hidden4Xw9Kp2Lm5Rt8Vb3Nc6';

test('a key in a command, an error text, a remote URL or any other text is absent from a dump', async () => {
  const tenant = await stage.workspace();
  const key = `ghp_${HIDDEN}`;
  const remote = `https://deploy:${HIDDEN}@example.com/acme/shop.git`;
  const shop = await tenant.register('Shop', { config: { instructions: `Use ${key}` } });
  await tenant.http('PATCH', `/v1/instances/${shop.instanceId}`, { name: `Shop ${key}` });
  await shop.report(
    event('agent.connected', { host: remote }),
    event('run.started', { runId: 'r1', objective: `Clone ${remote}` }),
    event('run.progressed', {
      command: `curl -H "Authorization: Bearer ${HIDDEN}" example.com`,
      note: `API_KEY=${HIDDEN} make`,
    }),
    event('act.recorded', {
      kind: 'push.force',
      summary: `Push to ${remote}`,
      command: `git push -f ${remote}`,
      ok: true,
    }),
    event('work.started', { key: '#1', title: `Rotate sk-ant-${HIDDEN}`, url: remote, repo: remote }),
    event('tree.observed', {
      repo: { name: 'shop', githubRepo: remote },
      branch: key,
      files: [{ path: key, status: 'added' }],
    }),
    event('tree.observed', { repo: { name: 'shop' }, error: `fatal: unable to access '${remote}'` }),
    event('message.recorded', { role: 'tool', text: `${'log line\n'.repeat(5000)}401 for ${key} and ${shop.token}` }),
    event('message.recorded', {
      role: 'user',
      text: `-----BEGIN RSA PRIVATE KEY-----\n${HIDDEN}\n-----END RSA PRIVATE KEY-----`,
    }),
    event('run.paused', { reason: 'question', question: `Is ${key} right?` }),
    event('work.finished', { key: '#1', outcome: 'failed', detail: key }),
    event('run.ended', { outcome: 'failed', stopReason: `Bad key ${key}`, summary: `password=${HIDDEN}` }),
    event('agent.disconnected', { reason: key }),
  );
  const { instanceId } = shop;
  await tenant.lead.tool('delegate_goal', {
    instanceId,
    objective: key,
    workItem: { key: '#2', title: key, url: remote },
  });
  await tenant.lead.tool('orchestration_send_prompt', { instanceId, prompt: `Try ${tenant.opsToken}` });
  await shop.tool('report_work', { key: '#3', title: key });
  await until('all is projected', async () => !(await tenant.lead.status()).stale);

  const dump = await runPostgresTool('pg_dump', [stage.databaseUrl]);
  expect(dump).toContain('git push -f https://deploy:[masked]@example.com');
  const secrets = [HIDDEN, shop.token, tenant.opsToken, tenant.leadToken, tenant.runnerToken];
  expect(dump.split('\n').filter((line) => secrets.some((secret) => line.includes(secret)))).toEqual([]);
});

test('logs carry the id of each refused request, and never a token or a body', async () => {
  const tenant = await stage.workspace();
  const shop = await tenant.register('Shop');
  const route = `/v1/instances/${shop.instanceId}/events`;
  const said = (text: string) => event('message.recorded', { role: 'assistant', text }, { id: 'm1' });
  await shop.report(started(), said(HIDDEN));
  await tenant.lead.tool('subordinate_history', { query: HIDDEN });
  await overMcp(tenant.url, tenant.leadToken, 'tools/call', { name: 'check_delegation', arguments: { runId: HIDDEN } });
  // Postgres quotes the failing row in the error's detail.
  await stage.sql("alter table messages add check (body not like 'Refuse%')");
  const refused = [
    await tenant.http('POST', route, said(`${HIDDEN} again`), shop.token),
    await tenant.http('POST', route, `{"type": ${HIDDEN}`, shop.token),
    await tenant.http('POST', route, event(HIDDEN), shop.token),
    await tenant.http('POST', route, said(HIDDEN), `mst_agent_${HIDDEN}`),
    await tenant.http('POST', route, said(HIDDEN), tenant.leadToken),
    await tenant.http('GET', `/v1/${HIDDEN}?token=${shop.token}`),
    await tenant.http('GET', `/v1/instances/%zz${HIDDEN}/inbox`),
    await tenant.http('POST', route, { ...said(`Refuse ${HIDDEN}`), id: 'm2' }),
  ];
  expect(refused.map(({ status }) => status)).toEqual([409, 400, 400, 401, 403, 404, 400, 500]);
  expect(refused.at(-1).text).not.toContain(HIDDEN);

  await until('the last is logged', () => stage.logs().includes('"status":500'));
  const lines = stage
    .logs()
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  for (const { status, body } of refused)
    expect(lines).toContainEqual(expect.objectContaining({ reqId: body.requestId, status, code: body.code }));
  const secrets = [HIDDEN, shop.token, tenant.opsToken, tenant.leadToken, new URL(stage.databaseUrl).href];
  for (const secret of secrets) expect(stage.logs()).not.toContain(secret);
});
