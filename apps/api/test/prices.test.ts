import { expect, test } from 'vitest';
import { costEstimator } from '../src/prices.ts';

const SONNET = 'claude-sonnet-4-5-20250929';
const used = (model: string, rest = {}) => ({ model, inputTokens: 1_000_000, outputTokens: 100_000, ...rest });

test.each([
  ['a long run of short requests stays in the first tier', [used(SONNET)], { usd: 4.5 }],
  ['long requests cost more', [used(SONNET, { requestsOver: 200_000 })], { usd: 8.25 }],
  ['a tier of its own', [used('claude-haiku-5-5', { requestsOver: 100_000 })], { usd: 0.75 }],
  ['a bound below the tier changes nothing', [used(SONNET, { requestsOver: 128_000 })], { usd: 4.5 }],
  ['cache reads', [used(SONNET, { cacheReadTokens: 1_000_000 })], { usd: 1.8 }],
  ['cache writes', [used(SONNET, { cacheWriteTokens: 1_000_000, cacheWrite1hTokens: 200_000 })], { usd: 5.7 }],
  ["Codex's model", [used('gpt-5-codex', { cacheReadTokens: 800_000 })], { usd: 1.35 }],
  ['a name with its gateway', [used('anthropic/claude-sonnet-4-5')], { usd: 4.5 }],
  ['a name on Bedrock', [used('global.anthropic.claude-sonnet-4-5-20250929-v1:0')], { usd: 4.5 }],
  ['an unknown model', [used('no-such-model')], { incomplete: true }],
  ['a known and an unknown one', [used(SONNET), used('constructor')], { usd: 4.5, incomplete: true }],
  ['an unknown one that used nothing', [used(SONNET), used('x', { inputTokens: 0, outputTokens: 0 })], { usd: 4.5 }],
])('%s', (_, models, estimate) => {
  expect(costEstimator()(models)).toEqual(estimate);
});

test('ops add a price and override one', () => {
  const estimate = costEstimator({ 'House-7B': { input: 0, output: 0 }, [SONNET]: { input: 1, output: 10 } });
  expect(estimate([used('house-7b')])).toEqual({ usd: 0 });
  expect(estimate([used(SONNET, { cacheReadTokens: 500_000 })])).toEqual({ usd: 2 });
});
