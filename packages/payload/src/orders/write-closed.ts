import type { Warning } from '@muster/domain';
import { bytesOf, fitLeading, jsonBytes } from '../budget/bytes.ts';
import { type JsonOf, toJson } from '../replies/json.ts';
import { closedReply, type Skipped } from '../replies/orders.ts';

/** The reply of `orchestration_close_agent`. Those that stay open matter more, so they get the room first. */
export function writeClosed(
  closed: string[],
  skipped: Skipped[],
  warnings: Warning[],
  budget: number,
): JsonOf<typeof closedReply> {
  const reply = (shownClosed: number, shownSkipped: number): JsonOf<typeof closedReply> =>
    toJson(closedReply, {
      closed: closed.slice(0, shownClosed),
      closedOmitted: closed.length - shownClosed || undefined,
      skipped: skipped.slice(0, shownSkipped),
      skippedOmitted: skipped.length - shownSkipped || undefined,
      warnings: warnings.length > 0 ? warnings : undefined,
    });
  const room = budget - bytesOf(reply(0, 0));
  const stayed = fitLeading(skipped, room - jsonBytes(closed.slice(0, 1)), (each) => jsonBytes(each) + 1);
  return reply(fitLeading(closed, room - stayed.bytes, (id) => jsonBytes(id) + 1).count, stayed.count);
}
