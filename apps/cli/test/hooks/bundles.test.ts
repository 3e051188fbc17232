import { CLIENTS } from '@muster/pilot';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { clientFolders, hookBundle } from '../../hook-bundles.mjs';
import { runCli, scratchFolder } from '../support/index.ts';

const NAMES = CLIENTS.map(({ name }) => name);

test('each listed client has a hook, in a folder of its name', () => {
  expect(clientFolders().sort()).toEqual(NAMES.toSorted());
});

test.each(NAMES)("the hook of %s holds no schemas, settings, engines, fetch or other client's code", async (client) => {
  const { metafile, outputFiles } = await build({ ...hookBundle(client), write: false, metafile: true });
  const [{ inputs, imports }] = Object.values(metafile.outputs);
  const files = Object.keys(inputs).filter((file) => inputs[file].bytesInOutput > 0);
  const matches = (pattern) => [...new Set(files.flatMap((file) => pattern.exec(file)?.[1] ?? []))].sort();
  expect(matches(/.*node_modules\/([^/]+)/)).toEqual(['env-paths', 'is-safe-filename', 'unbash']);
  expect(matches(/\/clients\/([^/]+)/)).toEqual([client, 'common'].sort());
  expect(matches(/(\/(?:[\w-]*settings|setup|edits|engine)\.ts$|\/(?:connect|loop|sdk)\/.*)/)).toEqual([]);
  expect(imports.filter(({ path }) => !path.startsWith('node:'))).toEqual([]);
  expect(outputFiles[0].text).not.toMatch(/\bfetch\(/);
});

test.each([[['cursor']], [['../main']], [[]]])(
  '`muster hook` with %j names the clients, and blocks no agent',
  async (words) => {
    const { code, stderr } = await runCli(['hook', ...words, '--data-dir', scratchFolder()], { input: '{}' });
    expect([code, stderr]).toEqual([0, `Name the client: muster hook ${NAMES.toSorted().join('|')}\n`]);
  },
);
