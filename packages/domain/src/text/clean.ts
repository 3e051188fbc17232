import { maskCredentials } from './mask.ts';
import { shorten } from './shorten.ts';

/** Postgres stores neither NUL nor a lone surrogate. */
export const storable = (text: string): string => text.toWellFormed().replaceAll('\0', '\ufffd');

/** Masks before it shortens, so that a cut never leaves half a key behind. */
export const cleanProse = (text: string, maxChars: number): string =>
  shorten(maskCredentials(storable(text)), maxChars);
