import { readFileSync } from 'node:fs';
import { CLIENTS, type Client } from '@muster/pilot';
import { expect, test } from 'vitest';

const PAGE = new URL('../../../../docs/clients.md', import.meta.url);
const TABLE = /(?<=client-table --update -->\n\n)(?:\|.*\n)*/;

const yes = (able: unknown) => (able ? 'yes' : 'no');

const ROWS: Record<string, (client: Client) => string> = {
  'Tried with version': ({ triedWith }) => triedWith,
  '`muster connect`': ({ name }) => `\`${name}\``,
  '`muster pilot --engine`': ({ engine }) => `\`${engine.name}\``,
  'Denies a forbidden command': ({ can }) => yes(can.deny),
  'Takes a prompt in mid-turn': ({ can }) => yes(can.steer),
  "Orders in a row at a turn's end": ({ can, untried }) =>
    untried?.includes('continuations') ? 'untried' : String(can.continuations).replace('Infinity', 'any'),
  'A stop ends the turn': ({ can }) => yes(can.stop),
  'Can be woken': ({ waking, untried }) => (untried?.includes('waking') ? 'untried' : yes(waking)),
  '`maxTokens` holds': ({ can, engine }) => where(can.tokens, engine.reportsTokens),
  '`maxCostUsd` holds': ({ can, engine }) => where(can.cost, engine.reportsCost),
};

function where(inHooks: boolean, inLoop: boolean) {
  if (inHooks === inLoop) return yes(inHooks);
  return inHooks ? 'through hooks' : 'in the loop';
}

test("the docs' table of clients is what they declare", async () => {
  const lines = [
    ['', ...CLIENTS.map(({ title }) => title)],
    Array(CLIENTS.length + 1).fill('---'),
    ...Object.entries(ROWS).map(([label, cell]) => [label, ...CLIENTS.map(cell)]),
  ].map((cells) => `| ${cells.join(' | ')} |\n`);
  const page = readFileSync(PAGE, 'utf8');
  expect(page).toMatch(TABLE);
  await expect(page.replace(TABLE, () => lines.join(''))).toMatchFileSnapshot(PAGE.pathname);
});
