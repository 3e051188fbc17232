import { isDeepStrictEqual } from 'node:util';
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { type Edit, isTable, readSettings, type Table, unusable } from './edits.ts';
import { patchJson } from './json-patch.ts';

/** A part of the settings has a shape that the client itself would not take. */
export class ShapeError extends Error {}

export type SettingsParser = (file: string, text?: string) => Table;

const lineAt = (text: string, offset: number): number => text.slice(0, offset).split('\n').length;

export function parseJsonSettings(file: string, text: string = readSettings(file)): Table {
  let settings: unknown;
  try {
    settings = JSON.parse(text.trim() ? text : '{}');
  } catch (error) {
    // The parser quotes the text around some faults, and settings hold keys.
    const cause = (error as Error).message.replace(/, (?:\.\.\.)?".*/s, '').replace(/ in JSON at position.*/s, '');
    const position = /position (\d+)/.exec((error as Error).message)?.[1];
    const line = position ? ` on line ${lineAt(text, Number(position))}` : '';
    throw unusable(file, `is not JSON, which allows no comments or trailing commas (${cause}${line})`);
  }
  if (!isTable(settings)) throw unusable(file, 'does not hold a JSON object');
  return settings;
}

/** For the clients that allow comments in their settings. */
export function parseCommentedSettings(file: string, text: string = readSettings(file)): Table {
  const faults: ParseError[] = [];
  const settings: unknown = parse(text, faults, { allowTrailingComma: true, allowEmptyContent: true });
  const [fault] = faults;
  if (fault)
    throw unusable(file, `is not JSON (${printParseErrorCode(fault.error)} on line ${lineAt(text, fault.offset)})`);
  if (settings !== undefined && !isTable(settings)) throw unusable(file, 'does not hold a JSON object');
  return settings ?? {};
}

/** No edit where `change` leaves the settings as they mean now. Every byte that it does not touch is kept. */
export function editJson(
  file: string,
  subject: string,
  change: (settings: Table) => void,
  parseSettings: SettingsParser = parseJsonSettings,
): Edit[] {
  const before = readSettings(file);
  const original = parseSettings(file, before);
  const settings = structuredClone(original);
  try {
    change(settings);
  } catch (error) {
    throw error instanceof ShapeError ? unusable(file, error.message) : error;
  }
  if (isDeepStrictEqual(settings, original)) return [];
  const text = patchJson(before, original, settings);
  if (!isDeepStrictEqual(parseSettings(file, text), settings)) throw unusable(file, 'cannot be edited in place');
  return [{ file, subject, text }];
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
