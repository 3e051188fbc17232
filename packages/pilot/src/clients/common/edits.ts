import { chmodSync, lstatSync, readFileSync, readlinkSync, realpathSync, rmSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { unlessMissing, writeWhole } from '../../system/files.ts';

/** A change that is worked out but not yet made, so that one bad file stops them all. */
export interface Edit {
  file: string;
  /** What the file has to do with Muster, in a few words. */
  subject: string;
  /** The whole new text; empty where nothing is left. */
  text: string;
  /** The file is kept though nothing is left in it. */
  stays?: boolean;
}

export type Table = Record<string, unknown>;

export const isTable = (value: unknown): value is Table =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const unusable = (file: string, cause: string): Error =>
  new Error(`${file} ${cause}. Nothing was changed; mend the file and try again.`);

const planned = new Map<string, Edit>();

/** One edit for each file. Each step reads the settings as the steps before it would leave them. */
export function planInTurn(steps: (() => Edit[])[]): Edit[] {
  try {
    for (const step of steps) for (const edit of step()) planned.set(edit.file, edit);
    return [...planned.values()];
  } finally {
    planned.clear();
  }
}

/** Empty for a missing file. Text that is not UTF-8 is refused, because writing it back would damage it. */
export function readSettings(file: string): string {
  const edit = planned.get(file);
  if (edit) return edit.text;
  try {
    return unlessMissing(() => new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file))) ?? '';
  } catch (error) {
    throw unusable(file, `cannot be read as UTF-8 text (${(error as Error).message})`);
  }
}

const OWN_HEADING = 'Written by `muster connect`, and removed by `muster disconnect`.';

/** For a file that is Muster's alone, and says so in a comment that opens with `mark`. With no `body`, it is removed. */
export function editOwnFile(file: string, subject: string, mark: string, body: string | undefined): Edit[] {
  const before = readSettings(file);
  const isOurs = before.trim() === '' || before.includes(OWN_HEADING);
  if (!isOurs && body) throw unusable(file, 'exists already, and Muster did not write it');
  const text = body ? `${mark} ${OWN_HEADING}\n${body}` : '';
  return isOurs && text.trim() !== before.trim() ? [{ file, subject, text }] : [];
}

export const withLineEndsOf = (original: string, text: string): string =>
  original.includes('\r\n') ? text.replace(/\r?\n/g, '\r\n') : text;

export const leavesNothing = ({ text, stays }: Pick<Edit, 'text' | 'stays'>): boolean =>
  !stays && /^(\{\s*\}|\[\])?$/.test(text.trim());

const modeOf = (file: string): number | undefined => statSync(file, { throwIfNoEntry: false })?.mode;
const isLink = (file: string): boolean => lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() === true;

/** Unlike `realpath`, it follows a link to a file that is not there yet. */
const behindLinks = (file: string): string =>
  isLink(file) ? behindLinks(resolve(realpathSync(dirname(file)), readlinkSync(file))) : file;

/** Replacing a file needs no right to write to it, so the owner's wish is checked by hand. */
export function refuseIfReadOnly({ file }: Edit): void {
  const mode = modeOf(file);
  if (mode !== undefined && (mode & 0o200) === 0) throw unusable(file, 'is read-only');
}

/** Keeps the file's mode, and the link where it is one, as in a repository of dotfiles. */
export function applyEdit({ file, text, stays }: Edit): void {
  if (!isLink(file) && leavesNothing({ text, stays })) {
    rmSync(file, { force: true });
    return;
  }
  const mode = modeOf(file);
  writeWhole(behindLinks(file), text);
  if (mode !== undefined) chmodSync(file, mode);
}
