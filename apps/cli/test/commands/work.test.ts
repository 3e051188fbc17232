import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fillTeam, musterForFile, scratchFolder } from '../../../../testing/index.ts';
import { readPrices } from '../../src/server/settings.ts';
import { withCli } from '../support/with-cli.ts';

const muster = musterForFile();

test('muster work and muster digest say what the tools say', async () => {
  const workspace = withCli(await muster.workspace());
  await fillTeam(workspace);
  const commands = ['work --unlanded', 'work 1', 'work 6', 'digest'];
  const [unlanded, whole, unknown, digest] = await Promise.all(commands.map((line) => workspace.cli(line.split(' '))));
  expect(unlanded.stdout).toMatch(/^1 item: 1 done\..*acme\/shop#1 +done +uncommitted +- +\$0\.25 +Shop/s);
  expect(whole.stdout).toMatch(/Cost +\$0\.25, 1,000 tokens in, 200 out.*Files +cart\.ts/s);
  expect(unknown).toMatchObject({ code: 1, stderr: expect.stringContaining('acme/shop#5') });
  expect(digest.stdout).toMatch(/Cost: \$0\.75.*Needs you.*Which currency\?.*acknowledged by.*Not landed/s);
});

test('a prices file is read as Windows saves it, and a mistake in it is named', () => {
  const folder = scratchFolder();
  const read = (text: string) => {
    writeFileSync(join(folder, 'prices.json'), text);
    return readPrices(folder);
  };
  expect(readPrices(folder)).toBeUndefined();
  expect(read('\ufeff{"house":\r\n{"input": 0.2, "output": 1}}\r\n')).toEqual({ house: { input: 0.2, output: 1 } });
  expect(() => read('{"house": {"input": 1, "output": 1, "cache_read": 0}}')).toThrow(/prices\.json.*cache_read/s);
});
