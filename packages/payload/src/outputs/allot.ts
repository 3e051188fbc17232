import type { Limit } from '../replies/outputs.ts';
import type { Caps, Transcript } from './output.ts';

export const LONGEST_EXCERPT = 400;
/** A shorter stub of an older message tells nothing. */
export const LEAST_PIECE_CHARS = 50;

interface Allotment {
  /** For each piece that the caps let in, how many of its characters. */
  chars: number[];
  limits: Limit[];
}

/** What the caps allow of one transcript, with `totalLeft` characters to spend. The first piece always gets some. */
export function allot({ pieces, tally }: Transcript, caps: Caps, totalLeft: number): Allotment {
  const allotment: Allotment = { chars: [], limits: [] };
  const hasAnswer = tally.answerAt !== undefined && pieces[0]?.position === tally.answerAt;
  const allowed = pieces.slice(0, caps.maxMessages + Number(hasAnswer));
  let spent = 0;
  for (const piece of allowed) {
    const rooms: [Limit, number][] = [
      ['maxCharsPerMessage', caps.maxCharsPerMessage],
      ['maxCharsPerAgent', caps.maxCharsPerAgent - spent],
      ['maxTotalChars', totalLeft - spent],
    ];
    const [limit, room] = rooms.reduce((lowest, each) => (each[1] < lowest[1] ? each : lowest));
    if (piece.chars > room) allotment.limits.push(limit);
    if (piece.chars > room && room < LEAST_PIECE_CHARS && allotment.chars.length > 0) return allotment;
    allotment.chars.push(Math.min(piece.chars, room));
    spent += Math.min(piece.chars, room);
  }
  if (pieces.length > allowed.length) allotment.limits.push('maxMessages');
  return allotment;
}

interface TextRequest {
  instanceId: string;
  position: number;
  chars: number;
}

/**
 * The text that a reply could show: an excerpt each, and then about `budget` characters in the order that outputs are
 * restored. A character takes at least a byte, so no more can ship, however long the transcripts are.
 */
export function textRequests(transcripts: Transcript[], caps: Caps, budget: number): TextRequest[] {
  const requests: TextRequest[] = [];
  let left = budget;
  for (const transcript of transcripts) {
    for (const [index, allowed] of allot(transcript, caps, caps.maxTotalChars).chars.entries()) {
      if (index > 0 && left <= 0) break;
      const chars = Math.min(allowed, Math.max(left, index === 0 ? LONGEST_EXCERPT : 0));
      requests.push({
        instanceId: transcript.subject.member.instanceId,
        position: transcript.pieces[index]?.position ?? 0,
        chars,
      });
      left -= chars;
    }
  }
  return requests;
}
