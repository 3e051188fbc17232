import { createHash, randomBytes } from 'node:crypto';

/** A secret of 192 random bits needs no slow hash. */
export const hashSecret = (secret: string): string => createHash('sha256').update(secret).digest('base64');

/** Short, since a Lead pays for every byte of an id. */
export const newId = (prefix: string): string =>
  `${prefix}-${randomBytes(8).readBigUInt64BE().toString(36).slice(-10)}`;
