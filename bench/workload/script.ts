import { createHash } from 'node:crypto';
import type { DirtyFile, PilotEvent } from '@muster/domain';

const AREAS = ['cart', 'billing', 'search', 'auth', 'mobile', 'docs', 'infra', 'mail', 'admin', 'export'];
const PARTS = ['total', 'index', 'session', 'cache', 'schema', 'routes', 'client', 'worker', 'form', 'query'];
const FAULTS = ['ignores the quantity', 'times out on large accounts', 'drops the last page', 'is wrong after a retry'];
const COMMANDS = ['npm test', 'npx tsc --noEmit', 'git diff --stat', 'rg -n "retry" src', 'npm run lint -- --fix'];
const SENTENCES = [
  'I read the handler and its tests, and the fault is in how the second page is requested.',
  'The test now fails for the right reason, so I will change the query next.',
  'Running `npm test` gives 212 passed and 1 failed: "keeps the order of equal rows".',
  'Two callers depend on the old default, and I updated both.\n',
  'The cache key left out the account, which explains why it only showed under load.',
  'See https://example.com/docs/pagination for the format of the cursor.',
];

/** Where an agent works. Ten agents share a repository, each in a checkout of its own. */
export const areaOf = (seat: number): string => AREAS[Math.floor(seat / 10) % AREAS.length] ?? '';

/** Whole numbers below a bound, the same for the same seed. */
function seeded(seed: number): (below: number) => number {
  let state = createHash('sha256').update(String(seed)).digest().readUInt32BE();
  return (below) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

export function proseOf(chars: number): string {
  const random = seeded(chars);
  let text = '';
  while (text.length < chars) text += `${SENTENCES[random(SENTENCES.length)]} `;
  return text.slice(0, chars);
}

/** What one coding agent reports, without end: run after run of commands, edits, answers and acts. */
export function* script(seat: number, epoch: number): Generator<PilotEvent, never> {
  const random = seeded(seat);
  const pick = (words: string[]): string => words[random(words.length)] ?? '';
  const prose = (sentences: number): string => Array.from({ length: sentences }, () => pick(SENTENCES)).join(' ');
  const hex = (): string => Array.from({ length: 5 }, () => (2 ** 28 + random(2 ** 31)).toString(16)).join('');
  const name = `${areaOf(seat)}-${Math.floor(seat / 100)}`;
  const repo = { name, githubRepo: `acme/${name}`, host: `build-${seat % 20}`, path: `/srv/work/${name}-${seat}` };
  let files: DirtyFile[] = [];

  function edit(): void {
    const known = random(2) === 0 ? files[random(files.length)] : undefined;
    const path = known?.path ?? `src/${pick(AREAS)}/${pick(PARTS)}-${pick(PARTS)}.ts`;
    const file = { path, status: 'modified', hash: hex().slice(0, 16), modifiedAt: new Date().toISOString() } as const;
    files = [...files.filter((other) => other.path !== path), file].slice(-20);
  }

  yield { type: 'agent.connected', data: { host: repo.host, engine: 'claude-code', version: '2.1.0' } };
  for (let run = epoch * 1_000_000; ; run++) {
    const runId = `run-${run}`;
    const issue = 1 + (seat % 10) + 10 * (run + random(3));
    const [key, title] = [`#${issue}`, `The ${pick(AREAS)} ${pick(PARTS)} ${pick(FAULTS)}`];
    const tree = { runId, repo, branch: `fix/${issue}`, head: hex(), unpushed: 0 };
    const objective = `Fix ${key}, add a test for it and open a pull request`;
    yield { type: 'run.started', data: { runId, objective } };
    yield { type: 'tree.observed', data: { ...tree, baseline: true, files } };
    yield { type: 'work.started', data: { runId, key, title, source: 'prompt' } };
    yield { type: 'message.recorded', data: { runId, role: 'user', text: `${objective}. ${title}.` } };

    for (let step = 1, steps = 4 + random(14); step <= steps; step++) {
      const command = pick(COMMANDS);
      yield { type: 'run.progressed', data: { runId, iteration: step, note: command, command, ok: random(5) > 0 } };
      if (random(3) === 0) {
        for (let edits = 1 + random(4); edits > 0; edits--) edit();
        yield { type: 'tree.observed', data: { ...tree, files } };
      }
      if (random(3) === 0)
        yield { type: 'message.recorded', data: { runId, role: 'assistant', text: prose(1 + random(12)) } };
      if (random(6) === 0)
        yield { type: 'usage.reported', data: { runId, inputTokens: step * 9000, outputTokens: step * 700 } };
      if (random(40) === 0) {
        yield { type: 'run.paused', data: { runId, reason: 'permission', question: `Allow ${command}?` } };
        yield { type: 'run.resumed', data: { runId } };
      }
    }

    const done = random(5) > 0;
    if (done) {
      files = [];
      const [kind, command] =
        random(8) === 0 ? (['push.trunk', 'git push origin main'] as const) : (['push', 'git push'] as const);
      yield { type: 'act.recorded', data: { runId, kind: 'commit', summary: title, ok: true, command: 'git commit' } };
      yield { type: 'act.recorded', data: { runId, kind, summary: `Pushed the fix for ${key}`, ok: true, command } };
      yield { type: 'tree.observed', data: { ...tree, head: hex(), files } };
    }
    yield { type: 'work.finished', data: { runId, key, outcome: done ? 'done' : 'failed' } };
    yield { type: 'run.ended', data: { runId, outcome: done ? 'completed' : 'failed', summary: prose(2) } };
  }
}
