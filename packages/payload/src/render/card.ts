import { SECTIONS, type Section, type Warning } from '@muster/domain';
import { fieldsOf } from '../replies/json.ts';
import type { EntryFields, StatusEntry } from '../replies/status.ts';

/** What an entry needs beside the sections' text. Some of it shows only under certain verdicts. */
export interface CardNotes {
  /** The stored columns of its line: item, tree and acts. */
  gist: string;
  /** The repository of the item in hand. */
  itemRepo?: string;
  /** For each section, in the order of `SECTIONS`, the bytes of each rich rung. */
  sizes: number[][];
  /** For each rich rung, the agents that its files name. Their names differ in size from the stored ids. */
  authors?: [instanceId: string, files: number][][];
  question?: string;
  /** Only where `question` is cut. */
  wholeQuestion?: string;
  until?: string;
  step?: string;
  orders?: StatusEntry['orders'];
  ordersCount?: number;
  background?: string[];
  stopRequestedAt?: string;
  iteration?: number;
  usage?: StatusEntry['usage'];
  warnings?: Warning[];
}

/** An agent's entry at `summary`, already serialised, section by section in the order of `SECTIONS`. */
export interface Card {
  notes: CardNotes;
  summary: string[];
}

/** JSON holds no raw newline, so newlines part the fragments with no second round of escaping. */
export const packCard = ({ notes, summary }: Card): string => [...summary, JSON.stringify(notes)].join('\n');

export function unpackCard(packed: string): Card {
  const parts = packed.split('\n');
  return { summary: parts.slice(0, SECTIONS.length), notes: JSON.parse(parts[SECTIONS.length] ?? '') };
}

/** What one section gives an entry at `summary`. */
export const summaryFields = (card: Card | undefined, section: Section): EntryFields =>
  fieldsOf(card?.summary[SECTIONS.indexOf(section)] ?? '');

const itemKeys = new WeakMap<Card, string | undefined>();

/** The key of the item in hand. A card may serve many reads, and is parsed for the first. */
export function itemKeyOf(card: Card | undefined): string | undefined {
  if (card && !itemKeys.has(card)) itemKeys.set(card, summaryFields(card, 'work').workItem?.key);
  return card && itemKeys.get(card);
}
