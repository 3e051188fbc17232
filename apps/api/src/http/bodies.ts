import { Refusal } from '@muster/domain';
import type { FastifyInstance, FastifyRequest } from 'fastify';

const NDJSON = ['application/x-ndjson', 'application/ndjson', 'application/jsonl'];
const LARGE_BYTES = 256 * 1024;
const utf8 = new TextDecoder();

/** The parser's own message is left out, since it quotes the body. */
function parseJson(text: string, where: string, remedy: string, details?: Refusal['details']): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const position = / at position (\d+)/.exec((error as Error).message)?.[1];
    throw new Refusal(
      'invalid_json',
      `${where} is not valid JSON${position ? ` at character ${position}` : ''}; ${remedy}.`,
      details,
    );
  }
}

function parseLines(text: string): unknown[] {
  const lines = text.split('\n').flatMap((line, index) => (line.trim() === '' ? [] : { line, number: index + 1 }));
  return lines.map(({ line, number }, index) => parseJson(line, `Line ${number}`, 'send one event a line', { index }));
}

function parseDocument(text: string): unknown {
  return text.trim() === ''
    ? undefined
    : parseJson(text, 'The body', 'send one JSON document, or NDJSON as application/x-ndjson');
}

/** Any body but NDJSON is read as JSON, whatever its type: `curl -d` calls it a form. */
export function addBodyParsers(app: FastifyInstance): void {
  app.removeAllContentTypeParsers();
  const parsers: [string | string[], (text: string) => unknown][] = [
    ['application/json', parseDocument],
    [NDJSON, parseLines],
    ['*', parseDocument],
  ];
  for (const [types, parse] of parsers) {
    app.addContentTypeParser(types, { parseAs: 'buffer' }, (request: FastifyRequest, body: Buffer, done) => {
      const read = (): unknown => parse(utf8.decode(body));
      // A route that takes no token has no workspace.
      if (body.length > LARGE_BYTES && request.workspace) return request.workspace.lanes.largeBody().then(read);
      return done(null, read());
    });
  }
}
