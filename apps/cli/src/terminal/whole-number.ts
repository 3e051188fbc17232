import { InvalidArgumentError } from 'commander';

/** An option's parser. */
export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): (typed: string) => number {
  return (typed) => {
    const value = /^\s*\d+\s*$/.test(typed) ? Number(typed) : Number.NaN;
    if (value >= least && value <= most) return value;
    const range = most === Number.MAX_SAFE_INTEGER ? `${least} or more` : `from ${least} to ${most}`;
    throw new InvalidArgumentError(`Give a whole number, ${range}.`);
  };
}
