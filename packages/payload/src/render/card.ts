import { type AgentState, questionToLead, SECTIONS, type Section, type Warning } from '@muster/domain';
import { clip } from '../budget/bytes.ts';
import { fieldsOf } from '../replies/json.ts';
import { SHAPES } from '../replies/rungs.ts';
import type { EntryFields, StatusEntry } from '../replies/status.ts';
import { wholeSeconds } from '../replies/values.ts';
import { viewOrders } from './render-orders.ts';
import { viewUsage } from './render-runs.ts';

const QUESTION_BYTES = 200;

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

/** They are made anew at every rendering, so what comes from the core belongs here. */
export function notesOf(
  state: AgentState,
  { gist, sizes, authors }: Pick<CardNotes, 'gist' | 'sizes' | 'authors'>,
  warnings: Warning[],
): CardNotes {
  const { core, work } = state;
  const { pause, step, stopRequestedAt, iteration, tally } = core.open ?? {};
  const whole = questionToLead(state)?.text ?? pause?.question;
  const question = clip(whole, QUESTION_BYTES);
  const usage: CardNotes['usage'] = viewUsage(core.usage);
  if (usage) usage.run = viewUsage(tally?.usage);
  return {
    gist,
    itemRepo: work.current?.repo,
    sizes,
    question,
    wholeQuestion: question === whole ? undefined : whole,
    until: wholeSeconds(pause?.until),
    step: clip(step, SHAPES.summary.prose),
    orders: core.pending.length > 0 ? viewOrders(state) : undefined,
    ordersCount: core.pending.length || undefined,
    background: core.background?.map((command) => clip(command, SHAPES.summary.prose)),
    stopRequestedAt: wholeSeconds(stopRequestedAt),
    iteration,
    usage,
    warnings: warnings.length > 0 ? warnings : undefined,
    authors,
  };
}

/** The notes that an entry shows as they are, at every rung. */
export const plainNotesOf = ({ stopRequestedAt }: CardNotes): EntryFields => ({ stopRequestedAt });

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
