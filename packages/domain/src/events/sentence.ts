import { OWNER } from '../graph/supervision.ts';

/** What happened, for a person to read, and the words that came with it. */
export type Sentence = [summary: string, ...texts: (string | false | null | undefined)[]];

export const spaced = (code: string): string => code.replaceAll('_', ' ');

export const who = (by: string): string => (by === OWNER ? 'The owner' : by);

export const outcomeOf = (ok: boolean | null | undefined): string =>
  ok === false ? ', which failed' : ok === null ? ', unconfirmed' : '';

export const settingLines = (settings: object): string[] =>
  Object.entries(settings).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
