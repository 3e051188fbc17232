import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { latencyRow, meetsTarget } from '../harness/outcome.ts';
import { median, percentile, slope } from '../harness/statistics.ts';
import { readResults, saveResult } from '../report/results.ts';
import { rewriteDocs } from '../report/write-docs.ts';

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'muster-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

const result = (muster: number[], quick = false) => ({
  machine: 'A laptop',
  rounds: 3,
  quick,
  rows: [latencyRow('Status', muster, 'bare', [1, 2, 3], 5)],
});

test('statistics', () => {
  expect([median([9, 1, 2]), median([10, 1, 2, 4])]).toEqual([2, 3]);
  const hundred = Array.from({ length: 100 }, (_, index) => 100 - index);
  expect([0.5, 0.99, 1].map((share) => percentile(hundred, share))).toEqual([50, 99, 100]);
  expect(
    slope([
      [0, 7],
      [1, 10],
      [2, 13],
    ]),
  ).toBeCloseTo(3);
});

test('a target bounds the ratio of medians, or the value where there is no baseline', () => {
  expect(meetsTarget(latencyRow('', [1, 10, 99], '', [2], 5))).toBe(true);
  expect(meetsTarget(latencyRow('', [1, 10.1, 99], '', [2], 5))).toBe(false);
  expect(meetsTarget({ measure: '', unit: '', muster: [19], target: { atLeast: 20 } })).toBe(false);
});

test('results of separate runs merge, and a quick one never replaces a full one', () => {
  const file = join(scratch(), 'results.ndjson');
  saveResult(file, 'status', result([1], true));
  saveResult(file, 'status', result([2]));
  saveResult(file, 'history', result([3]));
  saveResult(file, 'status', result([4], true));
  expect(readResults(file)).toEqual({ status: result([2]), history: result([3]) });
});

test('the page keeps its prose, and shows what was missed or never measured', () => {
  const folder = scratch();
  const page = join(folder, 'performance.md');
  writeFileSync(
    page,
    'Before\n<!-- bench:machine -->old<!-- /bench -->\n<!-- bench:speed -->old<!-- /bench -->\nAfter',
  );
  rewriteDocs(folder, { status: result([11, 12, 14]) });
  const text = readFileSync(page, 'utf8');
  expect(text).toMatch(/^Before\n.*A laptop\. Rounds: 3\..*Not measured yet: `ingest`.*\nAfter$/s);
  expect(text).toContain('| Status | 12 ms (11–14) | bare: 2 ms (1–3) | 6× | ≤ 5× | **MISSED** |');
  expect(text).not.toContain('old');
  expect(readFileSync(join(folder, 'images/performance.svg'), 'utf8')).toContain('0.167× missed');
});
