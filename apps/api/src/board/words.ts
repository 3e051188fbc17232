import { isTrackerKey } from '@muster/domain';

const NUMBERED = /^(?<repo>[^#]*)#(?<number>\d+)$/;
const ADDRESS = /^https?:\/\/[^/]+\/(?<repo>.+?)\/(?:-\/)?(?:issues|pull|merge_requests)\/(?<number>\d+)/i;

/** Text as a search compares it: in any case, and with or without accents. */
export const plain = (text: string): string => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();

export const wordsOf = (query: string): string[] => query.split(/\s+/).filter(Boolean);

/** The texts among a value's fields, at any depth, without the fields' names. */
export function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return value && typeof value === 'object' ? Object.values(value).flatMap(textsIn) : [];
}

/** The item that a word names: `#21`, `shop#21`, `acme/shop#21`, an issue's address, or `ENG-7`. */
export function itemNamed(word: string): { key: string; repo?: string } | undefined {
  const { repo, number } = (ADDRESS.exec(word) ?? NUMBERED.exec(word))?.groups ?? {};
  if (number) return { key: `#${number}`, repo: repo?.toLowerCase() || undefined };
  return isTrackerKey(word.toUpperCase()) ? { key: word.toUpperCase() } : undefined;
}

/** A checkout with no known remote goes by its folder's name, which says nothing of the owner. */
export function sameRepo(one: string, other: string): boolean {
  return one === other || one.endsWith(`/${other}`) || other.endsWith(`/${one}`);
}
