import type { Refusal } from '@muster/domain';
import { LEAST_BUDGET } from './budget.ts';
import { clip, fitLeading, jsonBytes } from './bytes.ts';

const MESSAGE_BYTES = 1500;
const OMITTED_FIELD_BYTES = 50;

/** A refusal fits the least budget, whatever the call asked for. */
export function writeRefusal({ code, message, details }: Refusal): string {
  const head = { error: code, message: clip(message, MESSAGE_BYTES) };
  const { candidates, candidatesOmitted = 0 } = details as { candidates?: string[]; candidatesOmitted?: number };
  if (!candidates) return JSON.stringify(head);
  const { count } = fitLeading(
    candidates,
    LEAST_BUDGET - jsonBytes(head) - OMITTED_FIELD_BYTES,
    (name) => jsonBytes(name) + 1,
  );
  const omitted = candidatesOmitted + candidates.length - count;
  return JSON.stringify({ ...head, candidates: candidates.slice(0, count), candidatesOmitted: omitted || undefined });
}
