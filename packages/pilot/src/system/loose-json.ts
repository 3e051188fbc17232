import { LIMITS, shorten } from '@muster/domain';

/** Bounds a hook's time. It is beyond what is sent, so that a credential split by this cut falls in the next. */
const MAX_TEXT_CHARS = LIMITS.messageChars + 16_384;

export const asText = (value: unknown): string | undefined =>
  typeof value === 'string' && value !== '' ? shorten(value, MAX_TEXT_CHARS) : undefined;

export const asRecord = (value: unknown): Record<string, unknown> =>
  typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : {};

export const asRecords = (value: unknown): Record<string, unknown>[] =>
  Array.isArray(value) ? value.map(asRecord) : [];
