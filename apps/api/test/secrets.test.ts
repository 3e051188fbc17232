import { runClientTool } from '@muster/db/launcher';
import { expect, test } from 'vitest';
import { event, musterForFile, overMcp, start, until } from '../../../testing/index.ts';

const muster = musterForFile();

const HIDDEN = 'Zq7hidden4Xw9Kp2Lm5Rt8Vb3Nc6';

test('a key in a command, an error text, a remote URL or any other text is absent from a dump', async () => {
  const workspace = await muster.workspace();
  const key = `ghp_${HIDDEN}`;
  const remote = `https://deploy:${HIDDEN}@example.com/acme/shop.git`;
  const shop = await workspace.register('Shop', { config: { instructions: `Use ${key}` } });
  await workspace.http('PATCH', `/v1/instances/${shop.instanceId}`, { name: `Shop ${key}` });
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
  await workspace.lead.tool('delegate_goal', {
    instanceId,
    objective: key,
    workItem: { key: '#2', title: key, url: remote },
  });
  await workspace.lead.tool('orchestration_send_prompt', { instanceId, prompt: `Try ${workspace.opsToken}` });
  await shop.tool('report_work', { key: '#3', title: key });
  await workspace.projected();

  const dump = await runClientTool('pg_dump', [muster.databaseUrl]);
  expect(dump).toContain('git push -f https://deploy:[masked]@example.com');
  const secrets = [HIDDEN, shop.token, workspace.opsToken, workspace.leadToken, workspace.runnerToken];
  expect(dump.split('\n').filter((line) => secrets.some((secret) => line.includes(secret)))).toEqual([]);
});

test('logs carry the id of each refused request, and never a token or a body', async () => {
  const workspace = await muster.workspace();
  const shop = await workspace.register('Shop');
  const route = `/v1/instances/${shop.instanceId}/events`;
  const said = (text: string) => event('message.recorded', { role: 'assistant', text }, { id: 'm1' });
  await shop.report(start(), said(HIDDEN));
  await workspace.lead.tool('subordinate_history', { query: HIDDEN });
  await overMcp(workspace.url, workspace.leadToken, 'tools/call', {
    name: 'check_delegation',
    arguments: { runId: HIDDEN },
  });
  // Postgres quotes the failing row in the error's detail.
  await muster.sql("alter table messages add check (body not like 'Refuse%')");
  const refused = [
    await workspace.http('POST', route, said(`${HIDDEN} again`), shop.token),
    await workspace.http('POST', route, `{"type": ${HIDDEN}`, shop.token),
    await workspace.http('POST', route, event(HIDDEN), shop.token),
    await workspace.http('POST', route, said(HIDDEN), `mst_agent_${HIDDEN}`),
    await workspace.http('POST', route, said(HIDDEN), workspace.leadToken),
    await workspace.http('GET', `/v1/${HIDDEN}?token=${shop.token}`),
    await workspace.http('GET', `/v1/instances/%zz${HIDDEN}/inbox`),
    await workspace.http('POST', route, { ...said(`Refuse ${HIDDEN}`), id: 'm2' }),
  ];
  expect(refused.map(({ status }) => status)).toEqual([409, 400, 400, 401, 403, 404, 400, 500]);
  expect(refused.at(-1).text).not.toContain(HIDDEN);

  await until('the last is logged', () => muster.logs().includes('"status":500'));
  const lines = muster
    .logs()
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  for (const { status, body } of refused)
    expect(lines).toContainEqual(expect.objectContaining({ reqId: body.requestId, status, code: body.code }));
  const secrets = [HIDDEN, shop.token, workspace.opsToken, workspace.leadToken, new URL(muster.databaseUrl).href];
  for (const secret of secrets) expect(muster.logs()).not.toContain(secret);
});
