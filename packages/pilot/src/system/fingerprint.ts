import { createHash } from 'node:crypto';

/** A short, stable file name for any text. */
export const fingerprint = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 16);
