import type { Refusal, Warning } from '@muster/domain';
import { refusalReply } from '../replies/common.ts';
import { toJson } from '../replies/json.ts';
import { bytesOf, clip, fitLeading, jsonBytes, takeBytes } from './bytes.ts';

export const LEAST_BUDGET = 4000;
export const DEFAULT_CEILING = 24_000;
/** Room for whatever a client wraps around a result. */
const HEADROOM = 4000;

/** The bytes that a reply may take: what the call asks, else the Lead's setting, else the default. */
export function budgetFor(
  ceiling: number,
  asked?: number,
  leadDefault?: number,
): { budget: number; warnings: Warning[] } {
  if (asked !== undefined && asked > ceiling) {
    return {
      budget: ceiling,
      warnings: [{ code: 'max_bytes_lowered', message: `maxBytes was lowered to the ceiling, ${ceiling}.` }],
    };
  }
  return {
    budget: asked ?? Math.min(ceiling, leadDefault ?? Math.max(LEAST_BUDGET, ceiling - HEADROOM)),
    warnings: [],
  };
}

/** The last guard before a result leaves. Every tool fits its budget first, so a cut here is a bug, and says so. */
export function capToolResult(content: string, maxBytes: number): string {
  const bytes = bytesOf(content);
  if (bytes <= maxBytes) return content;
  const message = `The result took ${bytes} bytes and was cut to ${maxBytes}. It is incomplete: narrow the call.`;
  const notice = { error: 'result_cut', message, start: '' };
  return toJson(refusalReply, { ...notice, start: takeBytes(content, maxBytes - jsonBytes(notice)) });
}

const MESSAGE_BYTES = 1500;
const OMITTED_FIELD_BYTES = 50;

/** A refusal fits the least budget, whatever the call asked for. */
export function writeRefusal({ code, message, details }: Refusal): string {
  const head = { error: code, message: clip(message, MESSAGE_BYTES) };
  const { candidates, candidatesOmitted = 0 } = details as { candidates?: string[]; candidatesOmitted?: number };
  if (!candidates) return toJson(refusalReply, head);
  const { count } = fitLeading(
    candidates,
    LEAST_BUDGET - jsonBytes(head) - OMITTED_FIELD_BYTES,
    (name) => jsonBytes(name) + 1,
  );
  const omitted = candidatesOmitted + candidates.length - count;
  return toJson(refusalReply, {
    ...head,
    candidates: candidates.slice(0, count),
    candidatesOmitted: omitted || undefined,
  });
}
