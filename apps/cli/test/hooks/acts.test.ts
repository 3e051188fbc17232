import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLIENTS, hookedServer } from './conversation.ts';

const { converse, muster } = hookedServer();
const SHIP = `git commit -q --allow-empty -m next; echo 'git push -q origin main' > .git/ship.sh`;
const codes = ({ warnings = [] }) => warnings.map(({ code }) => code);
const told = (acts) => acts.map(({ kind, ref, ok }) => `${kind} ${ref} ${ok}`);

test.each(CLIENTS)("%s: a script's push is the agent's, and a person's between turns is not", async (client) => {
  const agent = converse(client);
  agent.repo.sh(SHIP);
  await agent.prompt('Ship it');
  await agent.shell('sh .git/ship.sh');
  await agent.stop();
  agent.repo.sh('git push -q origin main:mine');
  await agent.prompt('Anything else?');
  await agent.shell('sh -c "make || true"');
  await agent.stop();
  expect(told(await agent.sent('act.recorded'))).toEqual(['push.trunk main true']);
  expect((await agent.see()).acts).toMatchObject([{ repo: expect.stringMatching(/^shop/), ref: 'main' }]);
});

test('a long command that was interrupted keeps its push, and the Lead is told that the rest is unread', async () => {
  const agent = converse();
  agent.repo.sh(SHIP);
  await agent.prompt('Ship it');
  await agent.hook('PreToolUse', agent.call(`echo ${'a'.repeat(9000)}; git push -q origin main; sleep 99`));
  agent.repo.sh('sleep 0.02; git push -q origin main');
  await agent.prompt('Stop that');
  await agent.stop();
  expect(told(await agent.sent('act.recorded'))).toEqual(['push.trunk main true']);
  expect(codes(await agent.see())).toContain('events_lost');
  const { position } = await muster().lead.status();
  await agent.order('acknowledge_acts', { upTo: 1 });
  expect(codes(await agent.see())).toContain('events_lost');
  await agent.order('acknowledge_acts', { upTo: position });
  expect(codes(await agent.see())).not.toContain('events_lost');
});

test("a push by Claude Code's Monitor is seen after the call has returned", async () => {
  const agent = converse();
  agent.repo.sh(SHIP);
  await agent.prompt('Ship it when CI is green');
  const call = { ...agent.call('sh .git/ship.sh'), tool_name: 'Monitor' };
  await agent.hook('PreToolUse', call);
  await agent.hook('PostToolUse', { ...call, tool_response: { taskId: 'b1', timeoutMs: 300_000 } });
  agent.repo.sh('sleep 0.02; sh .git/ship.sh');
  await agent.stop();
  expect(told(await agent.sent('act.recorded'))).toEqual(['push.trunk main null']);
});

test('where the seat cannot be saved, the guard still denies, and the Lead hears of both', async () => {
  const agent = converse();
  await agent.prompt('Ship it');
  await agent.configure({ mergeAuthority: 'pr', enforceAuthority: true });
  const seats = join(muster().dataDir, 'seats');
  // Root can write anywhere, so folders stand where the drafts would go.
  const drafts = readdirSync(seats).map((name) => join(seats, `${name}.${process.pid}.tmp`));
  for (const draft of drafts) mkdirSync(draft);
  const decide = async (command) =>
    (await agent.hook('PreToolUse', agent.call(command))).hookSpecificOutput?.permissionDecision;
  expect([await decide('git push --force origin main'), await decide('ls')]).toEqual(['deny', undefined]);
  for (const draft of drafts) rmSync(draft, { recursive: true });
  expect(told(await agent.sent('act.recorded'))).toEqual(['push.force main false']);
  expect(codes(await agent.see())).toContain('events_lost');
});
