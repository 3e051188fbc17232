import { hash } from 'node:crypto';
import { COMMAND_CUE, findInCommands, findInSql } from './secrets/commands.ts';
import { findNamedValues } from './secrets/names.ts';
import { findCookies, findInHeaders, findInUrls, findKeys, findPrivateKeys } from './secrets/shapes.ts';
import { LOOKAHEAD, type Span } from './secrets/values.ts';

export const MASK = '[masked]';
export const MASK_START = MASK.slice(0, -1);

/** But for a key, a secret comes with a sign or a digit, and with one of these words. Ordinary text ends here. */
const ANY_SIGN = /[\d:=>"'`“‘!@#$%^*+]|[ -]-|AUTH /;
const ANY_CUE =
  /pass|pwd|_pw|secret|token|key|credential|auth|salt|_pat|@tcp|bearer|cookie|identified|vault l|hooks\.s|:\/\/| -[a-z]|-user/i;
const HEADER_CUE = /authorization|bearer|cookie|identified|password \\?["']/i;

function secretsIn(text: string): Span[] {
  const found: Span[] = [];
  findKeys(text, found);
  if (!ANY_SIGN.test(text) || !ANY_CUE.test(text)) return found;
  findNamedValues(text, found);
  if (text.includes('-----BEGIN ')) findPrivateKeys(text, found);
  if (text.includes('://') || text.includes('hooks.slack') || text.includes('@tcp(')) findInUrls(text, found);
  if (HEADER_CUE.test(text)) for (const find of [findInHeaders, findCookies, findInSql]) find(text, found);
  if (COMMAND_CUE.test(text)) findInCommands(text, found);
  return found;
}

function withMasks(text: string, secrets: Span[], length: number): { masked: string; read: number } {
  let masked = '';
  let read = 0;
  for (const { start, end } of secrets.sort((one, other) => one.start - other.start)) {
    if (start >= Math.max(length, read)) break;
    if (start > read || masked === '') masked += text.slice(read, start) + MASK;
    read = Math.max(read, end);
  }
  return { masked: masked + text.slice(read, length), read: Math.max(read, length) };
}

/**
 * Masks the first `length` code units of a text, or up to the end of a secret that begins in them, and says how many it
 * read. It looks further than that, so that no part of a secret is taken for a whole word.
 */
export function maskStart(text: string, length: number): { masked: string; read: number } {
  return withMasks(text, secretsIn(text.slice(0, length + LOOKAHEAD)), length);
}

/** A mask changes what stands beside it, and may bring another secret to light. */
const MOST_ROUNDS = 4;

/** Replaces provider keys, tokens, passwords and private keys with `[masked]`. Masking twice changes nothing. */
export function maskCredentials(text: string): string {
  let settled = text;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const secrets = secretsIn(settled);
    if (secrets.length === 0) break;
    settled = withMasks(settled, secrets, settled.length).masked;
  }
  return settled;
}

/** The mask carries a short digest of the path, so that paths which differ only under it stay different. */
export function maskPath(path: string): string {
  const masked = maskCredentials(path);
  return masked === path ? path : masked.replace(MASK, `${MASK_START}-${hash('sha256', path).slice(0, 8)}]`);
}
