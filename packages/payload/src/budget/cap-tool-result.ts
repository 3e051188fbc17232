import { bytesOf, jsonBytes, takeBytes } from './bytes.ts';

/** The last guard before a result leaves. Every tool fits its budget first, so a cut here is a bug, and says so. */
export function capToolResult(content: string, maxBytes: number): string {
  const bytes = bytesOf(content);
  if (bytes <= maxBytes) return content;
  const message = `The result took ${bytes} bytes and was cut to ${maxBytes}. It is incomplete: narrow the call.`;
  const notice = { error: 'result_cut', message, start: '' };
  return JSON.stringify({ ...notice, start: takeBytes(content, maxBytes - jsonBytes(notice)) });
}
