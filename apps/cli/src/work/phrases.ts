import type { BriefItem } from '@muster/payload';
import { phrase, spaced } from '../status/phrases.ts';

type Cost = Pick<BriefItem, 'costUsd' | 'costEstimated' | 'costIncomplete'>;

/** A cost that nobody reported is unknown, never zero. */
export function costPhrase({ costUsd, costEstimated, costIncomplete }: Cost): string {
  if (costUsd === undefined) return 'unknown';
  const dollars = costUsd > 0 && costUsd < 0.005 ? `$${costUsd.toPrecision(1)}` : `$${costUsd.toFixed(2)}`;
  return phrase([costIncomplete ? 'at least' : costEstimated && 'about', dollars], ' ');
}

const TOKEN_WORDS = {
  inputTokens: 'tokens in',
  cacheReadTokens: 'of them read from the cache',
  cacheWriteTokens: 'written to the cache',
  outputTokens: 'out',
} as const;

export function tokensPhrase(tokens: Partial<Record<keyof typeof TOKEN_WORDS, number>>): string {
  const kinds = Object.keys(TOKEN_WORDS) as (keyof typeof TOKEN_WORDS)[];
  return phrase(
    kinds.flatMap((kind) => (tokens[kind] ? `${tokens[kind].toLocaleString('en')} ${TOKEN_WORDS[kind]}` : [])),
  );
}

export const keyPhrase = ({ key, repo }: BriefItem): string => phrase([repo, key], key.startsWith('#') ? '' : ' ');

export function deliveryPhrase({ delivery, pr }: BriefItem): string {
  const request = pr && phrase(['PR', pr.number !== undefined && `#${pr.number}`, pr.state], ' ');
  const checks = pr?.state === 'open' && pr.checks && `checks ${pr.checks}`;
  return phrase([delivery !== 'pr_open' && spaced(delivery), request, checks]);
}

export function checkPhrase({ lastCheck }: BriefItem): string {
  if (!lastCheck) return '-';
  return phrase([
    lastCheck.ok === null ? 'unknown' : lastCheck.ok ? 'passed' : 'failed',
    lastCheck.outdated && 'outdated',
  ]);
}

export const agentsPhrase = ({ agents, agentsOmitted }: BriefItem): string =>
  phrase([...agents, agentsOmitted && `${agentsOmitted} more`]);
