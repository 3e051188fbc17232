import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const MIGRATIONS = '../../../../db/src/migrations';

test.each([
  [`${MIGRATIONS}/001-append.ts`, '3aa1ade5ba2f0b21'],
  [`${MIGRATIONS}/001-log.ts`, 'eb5deba2d603bcaa'],
  [`${MIGRATIONS}/001-views.ts`, '0c445c234e1284f6'],
  [`${MIGRATIONS}/002-operations.ts`, 'a188e6a0876efa6a'],
  [`${MIGRATIONS}/003-webhooks.ts`, '212a1c708ff69a0d'],
  ['format-1/commands.json', '36f9bccdb4fde763'],
  ['format-1/dump.sql', '7165142f454e1a13'],
  ['format-1/export.ndjson', 'c09af204a662aa11'],
  ['format-1/home.json', 'a4ac7debc3b5b72d'],
  ['format-1/home.sql', 'c43ebdcc9c37d2df'],
  ['format-1/openapi.json', '89acc8e3a797ed3e'],
  ['format-1/sdk/api.d.ts', 'a50f6c3e8a209e7a'],
  ['format-1/sdk/index.d.ts', 'b81f31e1b6e088be'],
  ['format-1/tools.json', 'ad5c20329c9e93b5'],
])('%s is as it was released', (file, digest) => {
  const content = readFileSync(new URL(file, import.meta.url));
  expect(createHash('sha256').update(content).digest('hex').slice(0, 16)).toBe(digest);
});
