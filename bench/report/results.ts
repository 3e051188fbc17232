import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, totalmem, type } from 'node:os';
import type pg from 'pg';
import type { Outcome } from '../harness/outcome.ts';

export interface Result extends Outcome {
  machine: string;
  rounds: number;
  quick: boolean;
}

/** By the measure's name. */
export type Results = Record<string, Result>;

export async function describeMachine(cluster: pg.Pool): Promise<string> {
  const show = async (name: string): Promise<string> => (await cluster.query(`show ${name}`)).rows[0][name];
  return [
    `${availableParallelism()} cores (${cpus()[0]?.model.trim()})`,
    `${Math.round(totalmem() / 2 ** 30)} GiB`,
    type(),
    `Node ${process.versions.node}`,
    `Postgres ${(await show('server_version')).split(' ')[0]}`,
    `fsync ${await show('fsync')}`,
    `synchronous_commit ${await show('synchronous_commit')}`,
    `shared_buffers ${await show('shared_buffers')}`,
  ].join(', ');
}

/** The file has a line a measure. */
export function readResults(file: string): Results {
  const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n') : [];
  return Object.assign({}, ...lines.filter((line) => line.trim()).map((line) => JSON.parse(line)));
}

const rounded = (_key: string, value: unknown): unknown =>
  typeof value === 'number' ? Number(value.toPrecision(6)) : value;

/** Keeps the other measures' results. A quick run never replaces a full one. */
export function saveResult(file: string, name: string, result: Result): void {
  const results = readResults(file);
  if (result.quick && results[name]?.quick === false) return;
  const entries = Object.entries({ ...results, [name]: result });
  writeFileSync(file, entries.map(([key, value]) => `${JSON.stringify({ [key]: value }, rounded)}\n`).join(''));
}
