import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { Command } from 'commander';
import { beforeAll, expect, test } from 'vitest';
import manifest from '../../../../package.json';
import { buildProgram } from '../../src/program.ts';
import { musterBin, scratchEnv, scratchFolder, serveMuster, type TestMuster } from '../support/index.ts';
import { fixturePath, readFixture } from './fixtures.ts';
import { SchemaFacts } from './schema-facts.ts';

let muster: TestMuster;
beforeAll(async () => {
  muster = await serveMuster();
  return () => muster.stop();
});

function factsOfApi({ paths, components }) {
  const [requests, replies] = [new SchemaFacts(components.schemas), new SchemaFacts(components.schemas)];
  for (const [path, methods] of Object.entries(paths)) {
    for (const [method, { parameters = [], requestBody, responses }] of Object.entries(methods)) {
      const operation = `${method} ${path}`;
      requests.add(operation, {
        properties: Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
        required: parameters.filter(({ required }) => required).map(({ name }) => name),
      });
      requests.add(`${operation} body`, requestBody?.content['application/json']?.schema);
      for (const [status, { content }] of Object.entries(responses))
        replies.add(`${operation} ${status}`, content?.['application/json']?.schema);
    }
  }
  return { requests, replies };
}

test('every released route takes what it took, and answers with what it answered', async () => {
  const released = factsOfApi(JSON.parse(readFixture('openapi.json')));
  const today = factsOfApi((await muster.http('GET', '/openapi.json')).body);
  expect(released.requests.offered).toContain('post /v1/instances/{id}/events body/events[](run.ended)/data/outcome');
  expect(today.requests.lostSince(released.requests)).toEqual([]);
  expect(today.requests.requiredBeyond(released.requests)).toEqual([]);
  expect(today.replies.lostSince(released.replies)).toEqual([]);
  expect(released.replies.requiredBeyond(today.replies)).toEqual([]);
});

const factsOfTools = (tools) =>
  tools.reduce((facts, tool) => facts.add(tool.name, tool.inputSchema), new SchemaFacts());

test.each([
  ['lead', []],
  ['pilot', ['--pilot']],
])("every released tool of a %s's takes what it took", async (role, flags) => {
  const client = new Client({ name: 'test', version: '1' });
  const args = [musterBin, 'mcp', ...flags];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env: scratchEnv(muster.home) }));
  const today = factsOfTools((await client.listTools().finally(() => client.close())).tools);
  const released = factsOfTools(JSON.parse(readFixture('tools.json'))[role]);
  expect(released.offered).toContain('report_work/key: string');
  expect(today.lostSince(released)).toEqual([]);
  expect(today.requiredBeyond(released)).toEqual([]);
});

test('every released command has the flags that it had', () => {
  const linesOf = (command: Command, path: string[]) => [
    path.join(' '),
    ...command.options.map(({ long }) => `${path.join(' ')} ${long}`),
    ...command.commands.flatMap((child) => linesOf(child, [...path, child.name()])),
  ];
  const today = linesOf(buildProgram(), []);
  const released = Object.entries<string[]>(JSON.parse(readFixture('commands.json'))).flatMap(([path, flags]) => [
    path,
    ...flags.map((flag) => `${path} ${flag}`),
  ]);
  expect(released).toContain('report run start --work');
  expect(released.filter((line) => !today.includes(line))).toEqual([]);
});

test("a program typed against the released SDK compiles against today's", () => {
  const root = join(dirname(musterBin), '..');
  const names = [...readFixture('sdk/api.d.ts').matchAll(/^export (?:interface|type) (\w+)/gm)].map(([, name]) => name);
  expect(names).toContain('Pilot');
  const folder = scratchFolder();
  writeFileSync(
    join(folder, 'program.ts'),
    `import type * as Released from ${JSON.stringify(fixturePath('sdk/index.js'))};
     import type * as Today from ${JSON.stringify(join(root, manifest.exports['./sdk'].types.replace('.d.ts', '.js')))};
     type Lost<Old, New> = Old extends string ? Exclude<Old, New> : Exclude<keyof Old, keyof New>;
     type None<Left extends never> = Left;
     ${names.map((name) => `export type Kept${name} = None<Lost<Released.${name}, Today.${name}>>;`).join('\n')}
     declare const today: typeof Today;
     export const sdk: typeof Released = today;`,
  );
  const flags = ['--noEmit', '--strict', '--module', 'preserve', '--allowImportingTsExtensions', 'program.ts'];
  const tsc = join(root, 'node_modules/typescript/bin/tsc');
  const result = spawnSync(process.execPath, [tsc, ...flags], { cwd: folder, encoding: 'utf8' });
  expect(result).toMatchObject({ stdout: '', status: 0 });
});
