import { Refusal } from '@muster/domain';

/** No event lies past the head, so an answer about such a position would pass for "nothing has happened". */
export function requireInLog(field: string, position: number | undefined, head: number): void {
  if (position === undefined || position <= head) return;
  const message = `${field} is beyond the log, which ends at ${head}; send the position of an earlier reply.`;
  throw new Refusal('invalid_field', message, { field });
}
