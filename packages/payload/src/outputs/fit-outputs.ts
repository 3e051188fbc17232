import { countChars, takeChars } from '@muster/domain';
import { fitLeading, sum, takeBytes } from '../budget/bytes.ts';
import { LIMITS_ON_OUTPUT, type Limit, type Output } from '../replies/outputs.ts';
import { allot, LEAST_PIECE_CHARS, LONGEST_EXCERPT } from './allot.ts';
import { type Caps, outputOf, type Piece, pieceBytes, type Shown, shellBytes, type Transcript } from './output.ts';

/** Excerpts shrink to keep every agent in one reply. Where even the shortest cannot, pages use the middle one. */
const EXCERPTS = [LONGEST_EXCERPT, 200, 100] as const;

/** The start of each message that was read, by position. */
export type Texts = ReadonlyMap<number, { text: string }>;

export interface FittedOutputs {
  outputs: Output[];
  limitedBy?: Limit;
}

interface OutputsRoom {
  /** For outputs, when all of them ship and when a cursor must lead on. */
  whole: number;
  paged: number;
  /** Whether these transcripts are all that remain. */
  complete: boolean;
}

const startOf = (piece: Piece, chars: number, texts: Texts): Shown => ({
  ...piece,
  text: takeChars(texts.get(piece.position)?.text ?? '', chars),
});

const bytesOfAll = (transcript: Transcript, shown: Shown[]): number =>
  sum(shown.map((piece) => pieceBytes(transcript, piece)));
const charsOfAll = (shown: Shown[]): number => sum(shown.map(({ text }) => countChars(text)));

function squeeze(transcript: Transcript, shown: Shown, room: number): Shown {
  return { ...shown, text: takeBytes(shown.text, room - pieceBytes(transcript, { ...shown, text: '' })) };
}

/** The least that a reply needs to ship this transcript. */
export function leastBytes(transcript: Transcript): number {
  const [first] = transcript.pieces;
  return shellBytes(transcript) + (first ? pieceBytes(transcript, { ...first, text: '' }) + LEAST_PIECE_CHARS : 0);
}

function chooseExcerpts(
  transcripts: Transcript[],
  texts: Texts,
  caps: Caps,
  room: OutputsRoom,
): { excerpts: Shown[][]; spare: number } {
  const at = (chars: number, bytes: number): { excerpts: Shown[][]; spare: number } => {
    const most = Math.min(
      chars,
      caps.maxCharsPerMessage,
      caps.maxCharsPerAgent,
      Math.floor(caps.maxTotalChars / transcripts.length),
    );
    const all = transcripts.map(({ pieces }) => pieces.slice(0, 1).map((piece) => startOf(piece, most, texts)));
    const fit = fitLeading(
      transcripts,
      bytes,
      (transcript, index) => shellBytes(transcript) + bytesOfAll(transcript, all[index] ?? []),
    );
    return { excerpts: all.slice(0, fit.count), spare: bytes - fit.bytes };
  };
  for (const chars of room.complete ? EXCERPTS : []) {
    const choice = at(chars, room.whole);
    if (choice.excerpts.length === transcripts.length) return choice;
  }
  const [first] = transcripts;
  const bytes = room.complete && transcripts.length === 1 ? room.whole : room.paged;
  const page = at(EXCERPTS[1], bytes);
  if (page.excerpts.length > 0 || !first) return page;
  const [whole = []] = at(EXCERPTS[2], Infinity).excerpts;
  return { excerpts: [whole.map((shown) => squeeze(first, shown, bytes - shellBytes(first)))], spare: 0 };
}

/** As much of what the caps allow as `room` holds, newest first. `short` means that the room ran out. */
function restore(
  transcript: Transcript,
  allowed: number[],
  texts: Texts,
  room: number,
): { shown: Shown[]; short: boolean } {
  const shown: Shown[] = [];
  let left = room;
  for (const [index, chars] of allowed.entries()) {
    const whole = startOf(transcript.pieces[index] as Piece, chars, texts);
    const bytes = pieceBytes(transcript, whole);
    if (bytes > left || countChars(whole.text) < chars) {
      const part = squeeze(transcript, whole, left);
      return { shown: countChars(part.text) >= LEAST_PIECE_CHARS ? [...shown, part] : shown, short: true };
    }
    shown.push(whole);
    left -= bytes;
  }
  return { shown, short: false };
}

/** Every transcript that ships gets an excerpt first; what is left restores whole outputs, in the order given. */
export function fitOutputs(transcripts: Transcript[], texts: Texts, caps: Caps, room: OutputsRoom): FittedOutputs {
  let { excerpts, spare } = chooseExcerpts(transcripts, texts, caps, room);
  let charsLeft = caps.maxTotalChars - sum(excerpts.map(charsOfAll));
  const limits = new Set<Limit>(room.complete && excerpts.length === transcripts.length ? [] : ['maxBytes']);
  const outputs = excerpts.map((excerpt, index) => {
    const transcript = transcripts[index] as Transcript;
    const allotment = allot(transcript, caps, charsLeft + charsOfAll(excerpt));
    const restored = restore(transcript, allotment.chars, texts, spare + bytesOfAll(transcript, excerpt));
    const shown = restored.short && charsOfAll(restored.shown) < charsOfAll(excerpt) ? excerpt : restored.shown;
    spare -= bytesOfAll(transcript, shown) - bytesOfAll(transcript, excerpt);
    charsLeft -= charsOfAll(shown) - charsOfAll(excerpt);
    for (const limit of restored.short ? (['maxBytes'] as const) : allotment.limits) limits.add(limit);
    return outputOf(transcript, shown);
  });
  return { outputs, limitedBy: LIMITS_ON_OUTPUT.findLast((limit) => limits.has(limit)) };
}
