import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLIENTS, clientNamed } from '@muster/pilot';
import { describe, expect, test } from 'vitest';
import { runHook } from '../../../../packages/pilot/src/hook/run-hook.ts';
import { seatOfSession } from '../../../../packages/pilot/src/state/origins.ts';
import { musterForFile, scratchRepository } from '../../../../testing/index.ts';
import { CLIENTS as PLAYED } from '../../../../truth/clients/index.ts';

// What every client must do, as far as it declares. Each is played in its own payloads by its part in `truth/clients`.

const muster = musterForFile();

/** A conversation that has been asked to fix #42. `hookOf` names the client whose hook it runs. */
async function begin(played, hookOf = played.name) {
  const team = await muster.workspace();
  const repo = scratchRepository('shop', team.home);
  const session = { id: randomUUID(), turnId: randomUUID(), cwd: repo.dir, transcript: join(team.home, 'said.jsonl') };
  writeFileSync(session.transcript, '');
  const heard: string[] = [];

  async function happen(happening, subagentId?: string) {
    const payload = played.payload({ ...session, subagentId }, happening);
    if (!payload) return {};
    let reply = '';
    await runHook({
      client: clientNamed(hookOf),
      input: JSON.stringify(payload),
      dataDir: team.dataDir,
      scope: 'user',
      env: { HOME: team.home },
      // A busy test machine gets more time for git than a real hook has.
      startedAt: Date.now() + 10_000,
      print: (text) => (reply = text),
    });
    const understood = played.understand(reply, payload);
    if (understood.context) heard.push(understood.context);
    return understood;
  }

  /** Really does it, unless it is denied. */
  async function call(tool, subagentId?: string) {
    const callId = randomUUID();
    const before = await happen({ kind: 'calling', callId, tool }, subagentId);
    if (before.denial) return before;
    if (tool.kind === 'write') writeFileSync(tool.path, tool.content);
    const options = { cwd: repo.dir, encoding: 'utf8', env: { PATH: process.env.PATH, HOME: team.home } };
    const ran = tool.kind === 'shell' ? spawnSync('sh', ['-c', `exec 2>&1\n${tool.command}`], options) : {};
    return happen(
      { kind: 'called', callId, tool, outcome: { code: ran.status ?? 0, output: ran.stdout ?? '' } },
      subagentId,
    );
  }

  await happen({ kind: 'opened', resumed: false });
  await happen({ kind: 'prompted', text: 'Fix issue #42' });
  const instanceId = seatOfSession(team.dataDir, session.id)?.agent.instanceId;
  return {
    team,
    repo,
    happen,
    call,
    shell: (command: string, subagentId?: string) => call({ kind: 'shell', command }, subagentId),
    timesHeard: (text: string) => heard.filter((context) => context.includes(text)).length,
    see: () => team.lead.see(instanceId),
    order: (tool: string, args = {}) => team.lead.tool(tool, { instanceId, ...args }),
    configure: (config: object) => team.http('PATCH', `/v1/instances/${instanceId}`, { config }),
    async sent(type: string) {
      const { body } = await team.http('GET', '/v1/events?limit=1000');
      return body.events.filter((event) => event.type === type).map((event) => event.data);
    },
  };
}

test('every client has a part to play it', () => {
  expect(PLAYED.map(({ name }) => name).sort()).toEqual(CLIENTS.map(({ name }) => name).sort());
});

describe.each(PLAYED.map((played) => [played.name, played]))('%s', (name, played) => {
  const { can } = clientNamed(name);

  test('reports its item, files, true results, pauses, tokens, answer and end', async () => {
    const { repo, happen, call, shell, see, sent } = await begin(played);
    const request = { kind: 'requested', model: 'some-model', input: 1000, cached: 200, output: 50 };
    await happen(request);
    await call({ kind: 'write', path: join(repo.dir, 'cart.js'), content: 'total\n' });
    expect(await see()).toMatchObject({
      activity: 'working',
      workItem: { key: '#42' },
      repo: { files: [{ path: 'cart.js', class: 'inProgress' }] },
    });

    await shell('git push -q origin HEAD:fix-42');
    await shell('git push origin missing');
    await shell('git push origin missing');
    expect((await sent('act.recorded')).map(({ kind, ok }) => [kind, ok])).toEqual([
      ['push', true],
      ['push', false],
      ['push', false],
    ]);
    const results = (await sent('run.progressed')).filter(({ command }) => command);
    expect(results.map(({ ok }) => ok)).toEqual([true, false, false]);
    expect(new Set(results.map(({ result }) => result)).size).toBe(2);

    const asked = { callId: 'asked', tool: { kind: 'shell', command: 'make' } };
    if (!played.asksFirst) await happen({ kind: 'calling', ...asked });
    await happen({ kind: 'asking', ...asked });
    expect((await see()).activity).toBe('needs_input');
    if (played.asksFirst) await happen({ kind: 'calling', ...asked });
    await happen({ kind: 'called', ...asked, outcome: { code: 0, output: '' } });
    expect((await see()).activity).toBe('working');

    await call({ kind: 'mcp', server: 'muster_pilot', name: 'report_work', input: { key: '#42', outcome: 'done' } });
    await happen(request);
    await happen({ kind: 'answered', text: 'Fixed.' });
    expect(await see()).toMatchObject({ activity: 'idle', lastWorkItem: { key: '#42', outcome: 'done' } });
    expect(await sent('run.ended')).toMatchObject([{ outcome: 'completed', summary: 'Fixed.' }]);
    expect((await sent('usage.reported')).at(-1)?.models ?? []).toMatchObject(
      can.tokens ? [{ model: 'some-model', inputTokens: 2000, cacheReadTokens: 400, outputTokens: 100 }] : [],
    );

    await happen({ kind: 'closed' });
    expect((await see()).activity).toBe('offline');
    expect(await sent('agent.connected')).toMatchObject([
      { engine: name, reportsTokens: can.tokens, reportsCost: can.cost, enforcesAuthority: can.deny },
    ]);
  });

  test('is held to its authority, and takes each order once, in the conversation and never in a sub-agent', async () => {
    const { team, repo, happen, shell, timesHeard, order, configure, sent } = await begin(played);
    await configure({ mergeAuthority: 'pr', enforceAuthority: true });
    repo.sh('git commit -q --allow-empty -m Work');
    expect((await shell('git push origin HEAD:main')).denial).toContain('push.trunk');
    expect((await shell('git push origin HEAD:work')).denial).toBeUndefined();
    expect(timesHeard('You may push branches')).toBe(1);

    await happen({ kind: 'subagent-began' }, 'helper');
    await order('orchestration_send_prompt', { prompt: 'Add a test' });
    await shell('true', 'helper');
    expect((await shell('git push origin HEAD:main', 'helper')).denial).toContain('push.trunk');
    expect(timesHeard('Add a test')).toBe(0);
    await happen({ kind: 'subagent-ended' }, 'helper');
    await shell('true');
    expect(timesHeard('Add a test')).toBe(1);

    const { runId } = await order('delegate_goal', { objective: 'Fix #43' });
    const { next } = await happen({ kind: 'answered', text: 'First.' });
    expect(next).toContain('Fix #43');
    await happen({ kind: 'continued', text: next });
    const { warnings = [] } = await order('stop_work');
    expect(warnings.map(({ code }) => code)).toEqual(can.stop ? [] : ['stop_cannot_end_turn']);
    const { denial, halts } = await shell('touch after-the-stop');
    expect([denial, halts]).toEqual([expect.stringContaining('Stopped by the Lead'), can.stop]);
    if (!halts) await happen({ kind: 'answered', text: 'Stopped.' });

    expect(await sent('run.ended')).toMatchObject([{ outcome: 'completed' }, { runId, outcome: 'cancelled' }]);
    expect((await sent('message.recorded')).filter(({ role }) => role === 'user')).toHaveLength(1);
    expect((await team.lead.status()).total).toBe(1);
  });
});

test.each(['copilot', 'gemini'])(
  "a conversation of %s that runs Claude Code's hooks is not reported by them",
  async (name) => {
    const { team, shell } = await begin(
      PLAYED.find((played) => played.name === name),
      'claude-code',
    );
    await shell('false');
    expect((await team.lead.status()).total).toBe(0);
  },
);

test('a client that counts instructions past its tool calls is given none that it would drop', async () => {
  const { happen, shell, order, sent } = await begin(PLAYED.find(({ name }) => name === 'qwen'));
  const { continuations } = clientNamed('qwen').can;
  const given = [];
  for (let count = 0; count <= continuations; count++) {
    await order('orchestration_send_prompt', { prompt: `Step ${count}` });
    given.push((await happen({ kind: 'answered', text: 'Done.' })).next !== undefined);
    if (count === 0) await shell('true');
  }
  expect(given).toEqual([...Array(continuations).fill(true), false]);
  expect(await sent('order.accepted')).toHaveLength(continuations);
});
