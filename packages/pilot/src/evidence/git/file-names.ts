import { isUtf8 } from 'node:buffer';
import { join } from 'node:path';

// A file's name is bytes. Where they are not UTF-8, each one past ASCII is shown as U+FFFD and two hex digits, so that
// such names stay apart.

const SHOWN_BYTE = /\ufffd([89a-f][\da-f])/g;

/** `bytes` holds one byte in each character. */
export function pathFromBytes(bytes: string): string {
  const buffer = Buffer.from(bytes, 'latin1');
  if (isUtf8(buffer)) return buffer.toString();
  return bytes.replace(/[\x80-\xff]/g, (byte) => `\ufffd${byte.charCodeAt(0).toString(16)}`);
}

export function pathOnDisk(checkout: string, path: string): string | Buffer {
  const bytes = path.replace(SHOWN_BYTE, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  return bytes === path
    ? join(checkout, path)
    : Buffer.concat([Buffer.from(`${checkout}/`), Buffer.from(bytes, 'latin1')]);
}
