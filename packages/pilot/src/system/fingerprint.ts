import { createHash } from 'node:crypto';

/** A short, stable name for any content, which is safe as a file's name. */
export const fingerprint = (content: string | Buffer): string =>
  createHash('sha256').update(content).digest('hex').slice(0, 16);
