import { Refusal } from '@muster/domain';

/** Four times the largest request, so any event fits. */
const MOST_LINE_BYTES = 16 * 1024 * 1024;
const NEWLINE = 0x0a;
/** The escapes that JSON allows and Postgres cannot store. */
const MAYBE_UNSTORABLE = /\\u(?:0000|d[89a-f])/i;

const utf8 = new TextDecoder('utf-8', { fatal: true });

export const badLine = (number: number, cause: string): Refusal =>
  new Refusal('invalid_export', `Line ${number}: ${cause.replace(/\.$/, '')}. Nothing was imported.`, { line: number });

function refuseUnstorable(_key: string, value: unknown): unknown {
  if (typeof value === 'string' && (value.includes('\0') || !value.isWellFormed())) throw new RangeError();
  return value;
}

/** The parser's own message is left out, since it quotes the file. */
function parseLine(bytes: Buffer, number: number): unknown {
  try {
    const text = utf8.decode(bytes).trim();
    return text === '' ? undefined : JSON.parse(text, MAYBE_UNSTORABLE.test(text) ? refuseUnstorable : undefined);
  } catch (error) {
    if (error instanceof SyntaxError)
      throw badLine(number, 'it is not one whole JSON value; the file is cut or was reformatted');
    if (error instanceof RangeError)
      throw badLine(number, 'a text holds NUL or a lone surrogate, which no export does');
    throw badLine(number, 'it is not UTF-8 text; unpack the file if it is compressed, or save it as UTF-8');
  }
}

/** The value of each line that is not blank, with the line's number. */
export async function* jsonLines(chunks: AsyncIterable<Buffer>): AsyncGenerator<{ number: number; value: unknown }> {
  let number = 1;
  let pieces: Buffer[] = [];
  let held = 0;
  for await (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      const tail = chunk.subarray(start, end);
      const value = parseLine(held === 0 ? tail : Buffer.concat([...pieces, tail]), number);
      if (value !== undefined) yield { number, value };
      [number, start, pieces, held] = [number + 1, end + 1, [], 0];
    }
    pieces.push(chunk.subarray(start));
    held += chunk.length - start;
    if (held > MOST_LINE_BYTES)
      throw badLine(number, `it is over ${MOST_LINE_BYTES} bytes, which no line of an export is`);
  }
  const value = parseLine(Buffer.concat(pieces), number);
  if (value !== undefined) yield { number, value };
}
