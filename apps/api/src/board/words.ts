/** Text as a search compares it: in any case, and with or without accents. */
export const plain = (text: string): string => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();

export const wordsOf = (query: string): string[] => query.split(/\s+/).filter(Boolean);

/** The texts among a value's fields, at any depth, without the fields' names. */
export function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return value && typeof value === 'object' ? Object.values(value).flatMap(textsIn) : [];
}
