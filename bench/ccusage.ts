import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { clientNamed } from '@muster/pilot';
import { costEstimator } from '../apps/api/src/prices.ts';
import { Chance } from '../faults/chance.ts';
import { NO_TOKENS, sumTokens, type Tokens } from '../packages/pilot/src/state/tokens.ts';

// Sets Muster's tokens and cost beside those of ccusage, on the same generated transcripts: `npx tsx bench/ccusage.ts`.
// It needs `ccusage` on PATH, and runs it offline.

const CONVERSATIONS = 10;
const REQUESTS = 120;
const AT = '2026-01-02T10:00:00.000Z';

interface Request {
  fresh: number;
  read: number;
  written: number;
  output: number;
}

/** The context grows to this many tokens and is then compacted. Past 200,000, some models charge more. */
const CONTEXTS = [190_000, 300_000];

function requestsOf(chance: Chance, longest: number): Request[] {
  let context = 15_000;
  return Array.from({ length: REQUESTS }, () => {
    if (context > longest) context = 15_000;
    const request = {
      fresh: chance.between(1, 400),
      read: context,
      written: chance.between(100, 6000),
      output: chance.between(20, 2500),
    };
    context += request.written;
    return request;
  });
}

/** Each block of a message has a line, and only the last has all of its output. */
function claudeLines(model: string, id: string, requests: Request[], chance: Chance): object[] {
  return requests.flatMap(({ fresh, read, written, output }, index) => {
    const forAnHour = chance.pick([0, written]);
    const cache_creation = { ephemeral_1h_input_tokens: forAnHour, ephemeral_5m_input_tokens: written - forAnHour };
    const usage = {
      input_tokens: fresh,
      cache_read_input_tokens: read,
      cache_creation_input_tokens: written,
      cache_creation,
    };
    return [1, output].map((output_tokens) => ({
      ...{ type: 'assistant', timestamp: AT, sessionId: id, requestId: `req_${id}_${index}` },
      message: { id: `msg_${id}_${index}`, model, usage: { ...usage, output_tokens } },
    }));
  });
}

/** The total is repeated whenever the rate limits change. */
function codexLines(model: string, id: string, requests: Request[], chance: Chance): object[] {
  const total = { input_tokens: 0, cached_input_tokens: 0, output_tokens: 0, total_tokens: 0 };
  const counts = requests.flatMap(({ fresh, read, written, output }, index) => {
    const input = fresh + read + written;
    const last = {
      input_tokens: input,
      cached_input_tokens: read,
      output_tokens: output,
      total_tokens: input + output,
    };
    for (const name of Object.keys(total) as (keyof typeof total)[]) total[name] += last[name];
    const payload = { type: 'token_count', info: { total_token_usage: { ...total }, last_token_usage: last } };
    const timestamp = new Date(Date.parse(AT) + index * 5000).toISOString();
    return Array(chance.between(1, 3)).fill({ timestamp, type: 'event_msg', payload });
  });
  return [
    { timestamp: AT, type: 'session_meta', payload: { id } },
    { timestamp: AT, type: 'turn_context', payload: { model } },
    ...counts,
  ];
}

const CLIENTS = [
  {
    ...{
      name: 'claude-code',
      command: 'claude',
      variable: 'CLAUDE_CONFIG_DIR',
      folder: 'projects/shop',
      linesOf: claudeLines,
    },
    models: [
      'claude-sonnet-4-5-20250929',
      'claude-haiku-4-5-20251001',
      'claude-opus-4-5-20251101',
      'claude-opus-4-6',
      'claude-sonnet-4-6',
    ],
  },
  {
    ...{ name: 'codex', command: 'codex', variable: 'CODEX_HOME', folder: 'sessions/2026/01/02', linesOf: codexLines },
    models: ['gpt-5', 'gpt-5.1-codex', 'gpt-5.2-codex', 'gpt-5.4'],
  },
];

function compare(
  { name, command, variable, folder, linesOf }: (typeof CLIENTS)[number],
  model: string,
  longest: number,
): object {
  const home = mkdtempSync(join(tmpdir(), 'muster-ccusage-'));
  try {
    const shares = Array.from({ length: CONVERSATIONS }, (_, index): Tokens => {
      const file = join(home, folder, `conversation-${index}.jsonl`);
      const chance = new Chance(index, model);
      const lines = linesOf(model, `c${index}`, requestsOf(chance, longest), chance);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
      return clientNamed(name)?.readTranscript(file).totals ?? NO_TOKENS;
    });
    const { inputTokens, outputTokens, models = [] } = sumTokens(shares);
    const env = { PATH: process.env.PATH, HOME: home, [variable]: home };
    const { totals } = JSON.parse(
      execFileSync('ccusage', [command, 'daily', '--offline', '--json'], { env, encoding: 'utf8' }),
    );
    const cached = (count: 'cacheReadTokens' | 'cacheWriteTokens'): number =>
      models.reduce((sum, row) => sum + (row[count] ?? 0), 0);
    const ours = [inputTokens + outputTokens, outputTokens, cached('cacheReadTokens'), cached('cacheWriteTokens')];
    const theirs = [totals.totalTokens, totals.outputTokens, totals.cacheReadTokens, totals.cacheCreationTokens];
    const [costUsd, ccusageUsd] = [costEstimator()(models).usd ?? Number.NaN, totals.totalCost ?? totals.costUSD];
    const apart = `${((costUsd / ccusageUsd - 1) * 100).toFixed(2)}%`;
    return {
      model,
      tokens: ours[0],
      tokensAgree: ours.join() === theirs.join(),
      costUsd: costUsd.toFixed(2),
      ccusageUsd: ccusageUsd.toFixed(2),
      apart,
    };
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

for (const longest of CONTEXTS) {
  console.log(`Compacted at ${longest.toLocaleString('en-US')} tokens`);
  console.table(CLIENTS.flatMap((client) => client.models.map((model) => compare(client, model, longest))));
}
