import fc from 'fast-check';
import { ACT_KINDS } from '../../src/index.ts';
import { act, end, event, goal, type Sent, start, tree, work } from './agent.ts';

export const SEED = 20_260_811;

/** Text that is costly in JSON, in UTF-8, or both. */
export function awkwardText(
  maxChars: number,
  unit = ['rework the cart ', '決済画面', '🧾', '"\\', '\n', '\u0001', 'é|'],
) {
  return fc
    .tuple(
      fc.constantFrom(...unit),
      fc.oneof(fc.integer({ min: 1, max: Math.min(30, maxChars) }), fc.integer({ min: 1, max: maxChars })),
    )
    .map(([text, chars]) => [...text.repeat(chars)].slice(0, chars).join(''));
}

const runId = fc.constantFrom('r1', 'r2', 'r3', 'r4', 'r5', 'r6', 'r7');
const maybeRunId = fc.option(runId, { nil: undefined, freq: 2 });
const key = fc.oneof(
  { weight: 9, arbitrary: fc.integer({ min: 1, max: 12 }).map((number) => `#${number}`) },
  { weight: 1, arbitrary: awkwardText(128) },
);
const prose = awkwardText(2500);
const path = fc.oneof(
  { weight: 30, arbitrary: fc.integer({ min: 1, max: 30 }).map((number) => `src/${number}.ts`) },
  { weight: 1, arbitrary: awkwardText(4096) },
);
const repo = fc.constantFrom(
  { name: 'shop', host: 'box', path: '/src/shop' },
  { name: 'shop', host: 'box', path: '/src/other' },
  { name: 'docs' },
);

const anyEvent: fc.Arbitrary<Sent> = fc.oneof(
  fc
    .tuple(runId, prose, maybeRunId, fc.constantFrom(undefined, ['#1', '#2', '#3', '#4']))
    .map(([id, objective, continues, mentions]) => start(id, { objective, continues, mentions })),
  fc
    .tuple(fc.constantFrom('completed', 'failed', 'needs_human'), prose, maybeRunId)
    .map(([outcome, summary, id]) => end(outcome, { summary, runId: id })),
  fc
    .record({ runId: maybeRunId, note: prose, command: fc.constant('npm test'), ok: fc.boolean() })
    .map((data) => event('run.progressed', data)),
  fc
    .record({ reason: fc.constantFrom('permission', 'question', 'rate_limit'), question: prose })
    .map((data) => event('run.paused', data)),
  fc
    .tuple(key, prose, maybeRunId, fc.constantFrom(undefined, undefined, 'acme/docs'))
    .map(([each, title, id, named]) => work(each, { title, runId: id, repo: named })),
  key.map((each) => event('work.queued', { key: each })),
  fc
    .record({ key, runId: maybeRunId, outcome: fc.constantFrom('done', 'failed'), detail: prose })
    .map((data) => event('work.finished', data)),
  fc
    .tuple(fc.constantFrom(...ACT_KINDS), fc.constantFrom(true, false, null), prose)
    .map(([kind, ok, text]) => act(kind, ok, { summary: text, command: text })),
  fc
    .tuple(
      fc.dictionary(path, fc.constantFrom('1', '2'), { maxKeys: 25, size: 'max' }),
      fc.record({
        repo,
        baseline: fc.boolean(),
        head: fc.constantFrom('a', 'b'),
        filesOmitted: fc.constantFrom(0, 0, 3),
        aside: fc.constantFrom(false, false, false, true),
      }),
    )
    .map(([files, rest]) => tree(files, rest)),
  fc.record({ repo, error: prose }).map((data) => event('tree.observed', data)),
  fc
    .record({ runId: maybeRunId, role: fc.constantFrom('user', 'assistant', 'tool'), text: awkwardText(9000) })
    .map((data) => event('message.recorded', data)),
  fc.record({ runId: maybeRunId, inputTokens: fc.nat(5000) }).map((data) => event('usage.reported', data)),
  fc.tuple(fc.constantFrom('g1', 'g2'), key).map(([id, each]) => goal(id, { workItem: { key: each } })),
  fc.constantFrom(start('g1'), start('g2'), event('order.accepted', { orderId: 'o-g1' }), event('run.resumed')),
  fc.constantFrom(
    event('agent.connected', { orders: 'hooks', conversationId: 'c1' }),
    event('agent.connected', { orders: 'loop' }),
    event('agent.disconnected'),
  ),
  fc.nat(40).map((through) => event('acts.acknowledged', { by: 'lead', through, lost: through })),
  prose.map((reason) => event('events.lost', { reason, count: 2 })),
);

/** Events in any order, sensible or not. A goal is issued only for a run id that is still unused, as on the server. */
export const anyHistory = fc.array(anyEvent, { maxLength: 45, size: 'max' }).map((events) => {
  const runOf = ({ data }: Sent) => (data as { runId?: string }).runId;
  return events.filter(
    (each, index) =>
      each.type !== 'order.issued' || events.findIndex((other) => runOf(other) === runOf(each)) === index,
  );
});
