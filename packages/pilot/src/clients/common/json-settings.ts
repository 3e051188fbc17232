import { isDeepStrictEqual } from 'node:util';
import { type Edit, readSettings, type Table, unusable, withLineEndsOf } from './edits.ts';

/** A part of the settings has a shape that the client itself would not take. */
export class ShapeError extends Error {}

const isTable = (value: unknown): value is Table =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function parseJsonSettings(file: string, text: string = readSettings(file)): Table {
  let settings: unknown;
  try {
    settings = JSON.parse(text.trim() ? text : '{}');
  } catch (error) {
    // The parser quotes the text around some faults, and settings hold keys.
    const cause = (error as Error).message.replace(/, (?:\.\.\.)?".*/s, '').replace(/ in JSON at position.*/s, '');
    const position = /position (\d+)/.exec((error as Error).message)?.[1];
    const line = position ? ` on line ${text.slice(0, Number(position)).split('\n').length}` : '';
    throw unusable(file, `is not JSON, which allows no comments or trailing commas (${cause}${line})`);
  }
  if (!isTable(settings)) throw unusable(file, 'does not hold a JSON object');
  return settings;
}

/** No edit where `change` leaves the settings as they mean now. Indentation and line ends are kept. */
export function editJson(file: string, subject: string, change: (settings: Table) => void): Edit[] {
  const before = readSettings(file);
  const original = parseJsonSettings(file, before);
  const settings = structuredClone(original);
  try {
    change(settings);
  } catch (error) {
    throw error instanceof ShapeError ? unusable(file, error.message) : error;
  }
  if (isDeepStrictEqual(settings, original)) return [];
  const indent = /^[ \t]+(?=")/m.exec(before)?.[0] ?? '  ';
  return [{ file, subject, text: withLineEndsOf(before, `${JSON.stringify(settings, null, indent)}\n`) }];
}

export function changeTable(parent: Table, key: string, change: (table: Table) => void): void {
  const table = parent[key] ?? {};
  if (!isTable(table)) throw new ShapeError(`has a "${key}" that is not an object`);
  const sizeBefore = Object.keys(table).length;
  change(table);
  store(parent, key, table, sizeBefore);
}

export function changeList(parent: Table, key: string, change: (list: unknown[]) => unknown[]): void {
  const list = parent[key] ?? [];
  if (!Array.isArray(list)) throw new ShapeError(`has a "${key}" that is not a list`);
  store(parent, key, change(list), list.length);
}

/** A part that the change emptied goes; one that was empty already is the user's, and stays. */
function store(parent: Table, key: string, value: object, sizeBefore: number): void {
  if (Object.keys(value).length > 0) parent[key] = value;
  else if (sizeBefore > 0) delete parent[key];
}
