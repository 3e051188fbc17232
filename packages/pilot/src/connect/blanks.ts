import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { findNodeAtLocation, type Node, parse, parseTree } from 'jsonc-parser';
import { type Edit, isTable, leavesNothing, readSettings, type Table } from '../clients/common/edits.ts';
import { patchJson } from '../clients/common/json-patch.ts';
import { unlessMissing } from '../system/files.ts';

// Disconnecting removes whatever it empties. What was empty before Muster filled it is the user's, and the file alone
// cannot tell the two apart, so it is noted in the data folder and put back.

/** An empty list or object, as it was written. */
interface Blank {
  path: string[];
  text: string;
}

interface Found {
  /** All of a file that said nothing. */
  whole?: string;
  parts?: Blank[];
  /** Left out while connected, because not every client reads past one. */
  byteOrderMark?: boolean;
}

const MARK = '\ufeff';
const EMPTY = /^[[{]\s*[\]}]$/;

/** Gives the edits of users' files with their blanks kept, and an edit of the notes where those change. */
export function keepBlanks(edits: Edit[], dataDir: string, connecting: boolean): Edit[] {
  const file = join(dataDir, 'settings-found.json');
  const before: Record<string, Found> = parse(readSettings(file)) ?? {};
  const notes = structuredClone(before);
  const kept = edits.map((edit) => {
    const found = notes[edit.file] ?? {};
    const result = keepIn(edit, found, connecting);
    if (Object.keys(found).length > 0) notes[edit.file] = found;
    else delete notes[edit.file];
    return result;
  });
  if (isDeepStrictEqual(notes, before)) return kept;
  return [...kept, { file, subject: 'what was empty in those files', text: `${JSON.stringify(notes, null, 2)}\n` }];
}

function keepIn(edit: Edit, found: Found, connecting: boolean): Edit {
  const original = unlessMissing(() => readFileSync(edit.file, 'utf8'));
  if (original === undefined) return edit;
  if (original.startsWith(MARK)) found.byteOrderMark = true;
  const before = readSettings(edit.file);
  if (leavesNothing({ text: before })) found.whole = before;
  let text = /\.jsonc?$/.test(edit.file) ? withEmptyParts(before, edit.text, found) : edit.text;
  const stays = found.whole !== undefined;
  if (found.whole !== undefined && leavesNothing({ text })) {
    text = found.whole;
    delete found.whole;
  }
  if (found.byteOrderMark && !connecting) {
    text = MARK + text;
    delete found.byteOrderMark;
  }
  return { ...edit, text, stays };
}

/** Notes the empty parts that an edit fills, and puts back those that it empties again. */
function withEmptyParts(before: string, edited: string, found: Found): string {
  const [old, tree] = [parseTree(before), parseTree(edited)];
  if (!old || !tree) return edited;
  const isFilled = ({ path }: Blank): boolean => Boolean(findNodeAtLocation(tree, path)?.children?.length);
  const noted = found.parts ?? [];
  const filled = [...noted, ...blanksIn(old, before)].filter(isFilled);
  const emptied = noted.filter((blank) => !isFilled(blank) && findNodeAtLocation(old, blank.path));
  if (filled.length > 0) found.parts = filled;
  else delete found.parts;
  if (emptied.length === 0) return edited;

  const wanted: Table = plain(edited);
  for (const { path, text } of emptied) place(wanted, path, parse(text));
  let text = patchJson(before, plain(before), wanted);
  for (const blank of emptied) {
    const { offset, length } = findNodeAtLocation(parseTree(text) as Node, blank.path) as Node;
    if (EMPTY.test(text.slice(offset, offset + length)) && EMPTY.test(blank.text))
      text = text.slice(0, offset) + blank.text + text.slice(offset + length);
  }
  return text;
}

const plain = (text: string): Table => parse(text, [], { allowTrailingComma: true });

function blanksIn(table: Node, text: string, above: string[] = []): Blank[] {
  return (table.children ?? []).flatMap(({ children: [key, value] = [] }) => {
    if (!value?.children) return [];
    const path = [...above, key?.value];
    if (value.children.length === 0) return { path, text: text.slice(value.offset, value.offset + value.length) };
    return value.type === 'object' ? blanksIn(value, text, path) : [];
  });
}

function place(table: Table, [key = '', ...below]: string[], value: unknown): void {
  table[key] ??= below.length > 0 ? {} : value;
  if (below.length > 0 && isTable(table[key])) place(table[key], below, value);
}
