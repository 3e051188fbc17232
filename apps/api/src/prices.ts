import type { CostEstimate, EstimateCost, ModelUsage } from '@muster/domain';
import { calcPrice, type ModelPrice } from '@pydantic/genai-prices';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';

const perMillion = z.number().min(0).max(1e6);

/** Dollars for a million tokens. Without a price of their own, cached tokens cost what any input does. */
const rates = z.strictObject({
  input: perMillion,
  output: perMillion,
  cacheRead: perMillion.optional(),
  cacheWrite: perMillion.optional(),
  cacheWrite1h: perMillion.optional(),
});
type Rates = z.infer<typeof rates>;

/** What ops add to the table or override in it, by the model's name as clients report it. */
export const ownPrices = z.record(z.string(), rates);
export type OwnPrices = z.infer<typeof ownPrices>;

/** A gateway puts its own name before the model's, as in `anthropic/claude-sonnet-4-5`. */
function lookUp(model: string): ModelPrice | undefined {
  const providerId = /^(?:[a-z]+\.)?anthropic\./.test(model) ? 'aws' : undefined;
  const found = calcPrice({}, model, { providerId }) ?? calcPrice({}, model.slice(model.lastIndexOf('/') + 1));
  return found?.model_price;
}

/** Some prices depend on the date, so none is kept for long. */
const listed = new LRUCache<string, { price?: ModelPrice }>({
  max: 1000,
  ttl: 60_000,
  memoMethod: (model) => ({ price: lookUp(model) }),
});

/** The table's tiers go by the size of one request. Its own sum would judge a whole run as one. */
function listedRates({ model, requestsOver = 0 }: ModelUsage): Rates | undefined {
  const { price = {} } = listed.memo(model);
  const [input, output, cacheRead, cacheWrite, cacheWrite1h] = [
    'input',
    'output',
    'cache_read',
    'cache_write',
    'cache_write_1h',
  ].map((kind) => {
    const rate = price[`${kind}_mtok`];
    return typeof rate === 'object'
      ? (rate.tiers.findLast(({ start }) => start <= requestsOver)?.price ?? rate.base)
      : rate;
  });
  return input === undefined || output === undefined
    ? undefined
    : { input, output, cacheRead, cacheWrite, cacheWrite1h };
}

function costOf(
  usage: ModelUsage,
  { input, output, cacheRead = input, cacheWrite = input, cacheWrite1h = cacheWrite }: Rates,
): number {
  const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0, cacheWrite1hTokens = 0 } = usage;
  const uncached = Math.max(0, inputTokens - cacheReadTokens - cacheWriteTokens);
  const written = Math.max(0, cacheWriteTokens - cacheWrite1hTokens) * cacheWrite + cacheWrite1hTokens * cacheWrite1h;
  return Math.round(uncached * input + cacheReadTokens * cacheRead + written + outputTokens * output) / 1e6;
}

export function costEstimator(own: OwnPrices = {}): EstimateCost {
  const ownByModel = new Map(Object.entries(own).map(([model, each]) => [model.toLowerCase(), each]));
  return (models): CostEstimate => {
    const estimate: CostEstimate = {};
    for (const usage of models.filter(({ inputTokens, outputTokens }) => inputTokens + outputTokens > 0)) {
      const found = ownByModel.get(usage.model.toLowerCase()) ?? listedRates(usage);
      if (found) estimate.usd = (estimate.usd ?? 0) + costOf(usage, found);
      else estimate.incomplete = true;
    }
    return estimate;
  };
}
