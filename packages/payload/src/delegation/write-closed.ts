import type { Warning } from '@muster/domain';
import { fitLeading, jsonBytes } from '../budget/bytes.ts';

export interface Skipped {
  instanceId: string;
  name: string;
  reason: string;
}

/** The reply of `orchestration_close_agent`. Those that stay open matter more, so they get the room first. */
export function writeClosed(closed: string[], skipped: Skipped[], warnings: Warning[], budget: number): string {
  const reply = (shownClosed: number, shownSkipped: number): object => ({
    closed: closed.slice(0, shownClosed),
    closedOmitted: closed.length - shownClosed || undefined,
    skipped: skipped.slice(0, shownSkipped),
    skippedOmitted: skipped.length - shownSkipped || undefined,
    warnings: warnings.length > 0 ? warnings : undefined,
  });
  const room = budget - jsonBytes(reply(0, 0));
  const stayed = fitLeading(skipped, room - jsonBytes(closed.slice(0, 1)), (each) => jsonBytes(each) + 1);
  return JSON.stringify(reply(fitLeading(closed, room - stayed.bytes, (id) => jsonBytes(id) + 1).count, stayed.count));
}
