import { shorten } from '../text/shorten.ts';

/** A step that a run has taken since its tree last changed. */
export interface Repeat {
  step: string;
  result: string;
  /** How many times running it gave that result, and how many times running it failed. */
  same: number;
  failures: number;
}

export interface Repeats {
  /** The position of the snapshot that they were counted under. */
  under?: number;
  /** Newest first. */
  steps: Repeat[];
}

interface Outcome {
  note?: string;
  command?: string;
  ok?: boolean;
  result?: string;
}

/** A loop of more steps than this is not noticed. */
const MOST_STEPS = 4;
const STEP_CHARS = 120;

export const repeatsUnder = (repeats: Repeats | undefined, snapshotPosition: number | undefined): Repeat[] =>
  repeats && repeats.under === snapshotPosition ? repeats.steps : [];

/** Counts a step that has ended. A note alone tells too little of a call to say that two were the same. */
export function countRepeat(
  repeats: Repeats | undefined,
  snapshotPosition: number | undefined,
  { note, command, ok, result }: Outcome,
): Repeats | undefined {
  const text = command ?? note;
  if (text === undefined || (result === undefined && (command === undefined || ok === undefined))) return repeats;
  // Without a digest, two long commands could pass for one.
  if (result === undefined && text.length > STEP_CHARS && ok) return repeats;
  const step = shorten(text, STEP_CHARS);
  const steps = repeatsUnder(repeats, snapshotPosition);
  const before = steps.find((each) => each.step === step);
  const outcome = result ?? String(ok);
  const repeat = {
    step,
    result: outcome,
    same: before?.result === outcome ? before.same + 1 : 1,
    failures: ok === false && command !== undefined ? (before?.failures ?? 0) + 1 : 0,
  };
  return { under: snapshotPosition, steps: [repeat, ...steps.filter((each) => each !== before)].slice(0, MOST_STEPS) };
}
