export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString()} ${noun}${count === 1 ? '' : 's'}`;

export const dollars = new Intl.NumberFormat(undefined, { style: 'currency', currency: 'USD' }).format;

const compact = new Intl.NumberFormat(undefined, { notation: 'compact' }).format;

/** A Lead is told how many characters were cut. For a person an ellipsis says enough. */
export const uncounted = (prose: string | undefined): string | undefined => prose?.replace(/…\[\+\d+ chars\]$/, '…');

export const spaced = (code: string): string => code.replaceAll('_', ' ');

export const runInWords = (runId: string, objective?: string): string =>
  objective ? `“${uncounted(objective)}” (run ${runId})` : `run ${runId}`;

export function tokensInWords({ inputTokens, outputTokens }: { inputTokens?: number; outputTokens?: number }): string {
  return [
    inputTokens !== undefined && `${compact(inputTokens)} in`,
    outputTokens !== undefined && `${compact(outputTokens)} out`,
  ]
    .filter(Boolean)
    .join(' · ');
}

export const AUTHORITIES = {
  merge: 'May merge',
  pr: 'May open pull requests',
  none: 'May not push',
  unset: 'Not set, so acts are not judged',
};
