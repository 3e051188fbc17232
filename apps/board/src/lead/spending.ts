import type { StatusEntry, StatusReply } from '@muster/payload';
import type { Tone } from '../show/activity.tsx';
import type { Share } from '../show/shares.tsx';

/** A stretch of the reply. In order, the pieces are the reply again. */
export interface Piece {
  text: string;
  name: string;
  tone: Tone;
  start: number;
}

type Purpose = Pick<Piece, 'name' | 'tone'>;

const COUNTS: Purpose = { name: 'Counts and coverage', tone: 'violet' };
const PURPOSES: Record<string, Purpose> = {
  roster: { name: 'Names', tone: 'amber' },
  flaggedAgents: { name: 'Names', tone: 'amber' },
  lines: { name: 'Lines', tone: 'teal' },
  legend: { name: 'Reading rules', tone: 'gray' },
};
const RUNG_TONES: Record<string, Tone> = { full: 'green', trimmed: 'teal', brief: 'teal' };

export const bytesOf = (text: string): number => new TextEncoder().encode(text).length;

/** The first line holds all but the entries, and each entry has a line of its own. */
export function piecesOf(content: string): Piece[] {
  const { subordinates, ...frame } = JSON.parse(content) as StatusReply;
  const [head = '', ...lines] = content.split(/(?<=\n)/);
  const pieces: Piece[] = [];
  let start = 0;
  const take = (length: number, purpose: Purpose): void => {
    pieces.push({ ...purpose, start, text: content.slice(start, start + length) });
    start += length;
  };
  // A field with the comma or brace before it is one shorter than the field in braces of its own.
  for (const [key, value] of Object.entries(frame))
    take(JSON.stringify({ [key]: value }).length - 1, PURPOSES[key] ?? COUNTS);
  take(head.length - start, COUNTS);
  lines.forEach((line, index) => {
    const { detail } = subordinates[index] as StatusEntry;
    take(line.length, { name: `Entries at ${detail}`, tone: RUNG_TONES[detail] ?? 'blue' });
  });
  return pieces;
}

export function sharesOf(pieces: Piece[], budget: number): Share[] {
  const shares = new Map<string, Share>();
  let unspent = budget;
  for (const { name, tone, text } of pieces) {
    shares.set(name, { name, tone, amount: (shares.get(name)?.amount ?? 0) + bytesOf(text) });
    unspent -= bytesOf(text);
  }
  return [...shares.values(), { name: 'Unspent', amount: unspent }];
}
