import { SECTIONS, type Section, type Usage, type Warning } from '@muster/domain';

/** What an entry needs beside the sections' text. Some of it shows only under certain verdicts. */
export interface CardNotes {
  gist: string;
  /** For each section, in the order of `SECTIONS`, the bytes of each rich rung. */
  sizes: number[][];
  question?: string;
  /** Only where `question` is cut. */
  wholeQuestion?: string;
  until?: string;
  step?: string;
  stopRequestedAt?: string;
  iteration?: number;
  usage?: Usage & { run?: Usage };
  warnings?: Warning[];
}

/** An agent's summary line, already serialised, section by section in the order of `SECTIONS`. */
export interface Card {
  notes: CardNotes;
  line: string[];
}

/** JSON holds no raw newline, so newlines part the fragments with no second round of escaping. */
export const packCard = ({ notes, line }: Card): string => [...line, JSON.stringify(notes)].join('\n');

export function unpackCard(packed: string): Card {
  const parts = packed.split('\n');
  return { line: parts.slice(0, SECTIONS.length), notes: JSON.parse(parts[SECTIONS.length] ?? '') };
}

export const sectionIndex = (section: Section): number => SECTIONS.indexOf(section);
