import { maskCredentials, type WorkItemRef } from '@muster/domain';
import { findReferences, type Reference, type Repository } from './keys.ts';
import { asksForWork } from './requests.ts';

export interface PromptItems {
  /** The items that the prompt asks for work on. */
  asked: WorkItemRef[];
  /** The other items that it names. */
  mentions: WorkItemRef[];
}

/** People type before or after what they paste, so of a long prompt only this much of each end is read. */
const END_CHARS = 8000;
const NEARBY_CHARS = 200;

const CODE_BLOCK = /```[\s\S]*?(?:```|$)/g;
/** Stack frames, build steps, commits, dated log lines, comments in code, a client's markers, and a diff to its end. */
const PASTED = new RegExp(
  [
    String.raw`^[ \t]{0,16}#\d+ +(?:0x|[/[{]|\d+\.\d|[A-Z]{4,}\b|sha256|\S+\(.*\)|\S+ at ).*`,
    String.raw`^(?:\* )?(?=[a-f]{0,39}\d)[\da-f]{7,40} .*`,
    String.raw`^\[?(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d.*`,
    String.raw`(?<!\S)(?://|/\*|# (?=TODO|FIXME)).*`,
    String.raw`\[(?:Image|Pasted text) #\d+[^\]\n]{0,40}\]`,
    String.raw`^@@ .*(?:\n[ +@\\-].*){0,2000}`,
  ].join('|'),
  'gm',
);
/** Someone else's words, or a text to be written somewhere. */
const QUOTED =
  /^>.*|\b(?:says|said|wrote|reads|shows|log|output|notes):?\n+(?:[-*] .*\n?){1,200}|"[^"\n]{0,300}"|“[^”\n]{0,300}”|(?<!\w)'[^'\n]{0,300}'(?!\w)/gm;
/** A number after one of these counts something else. */
const COUNTED =
  /(?:\b(?:image|text|screenshot|picture|photo|figure|attachment|option|opci[oó]n|choice|approach|alternative|variant|idea|suggestion|proposal|plan|finding|point|item|step|phase|comment|question|answer|example|test|case|build|run|job|attempt|try|order|invoice|customer|user|worker|thread|line|row|column|rule|error|warning|our)s?|вариант|方案) ?$/i;
const COLOURED =
  /\b(?:colou?rs?|background|bg|border|fill|stroke|solid|shadow|text|gr[ae]y|dark(?:er)?|light(?:er)?)\b/i;
const COLOUR_PROPERTY = /\b(?:colou?r|background|border|fill|stroke|solid)["']?:? (?:to |is )?["']?$/i;
const GREY = /^#(\d)\1\1$/;
const SMALL = /^#\d$/;
const NAMES_ITEM = /\b(?:issue|bug|ticket|pr|fix)s? ?$/i;
/** Between the references of one list. */
const JOINT = /^(?:[\s,&/+*-]|\d{1,2}[.)]|and|then|also|issue|y|et|und|и|と|和|、){1,12}$/i;
const SENTENCE_END = /[.!?;](?=\s|$)|[。！？\n]|\s[—–]\s/g;

function typedPart(prompt: string): string {
  const prose = prompt.replace(CODE_BLOCK, '\n');
  const ends =
    prose.length <= 2 * END_CHARS
      ? prose
      : `${prose.slice(0, END_CHARS).replace(/\S{0,300}$/, '')}\n${prose.slice(-END_CHARS).replace(/^[^\n.]*/, '')}`;
  return maskCredentials(ends).replaceAll('\r', '').replaceAll('＃', '#').replace(PASTED, '').trim();
}

/** A list under "Work through these:" goes on that sentence, as does a link on a line of its own. */
function sentenceBefore(text: string, at: number): string {
  const near = text.slice(Math.max(0, at - NEARBY_CHARS), at).replace(/:\s+(?:[-*•] |1[.)] )?$/, ': ');
  return near.split(SENTENCE_END).at(-1) ?? '';
}

function sentenceAfter(text: string, at: number): string {
  const near = text.slice(at, at + NEARBY_CHARS);
  const end = near.search(SENTENCE_END);
  return end < 0 ? near : near.slice(0, end + 1).trimEnd();
}

function isOtherNumber(text: string, { item, start, end }: Reference): boolean {
  if (text[start] !== '#') return false;
  const before = sentenceBefore(text, start);
  if (NAMES_ITEM.test(before)) return false;
  if (COUNTED.test(before) || (COLOUR_PROPERTY.test(before) && item.key.length > 3)) return true;
  return GREY.test(item.key) && COLOURED.test(before + sentenceAfter(text, end));
}

/** References in a row, such as "#12, #15 and #20", are asked for together or not at all. */
function listsOf(text: string, references: Reference[]): Reference[][] {
  const lists: Reference[][] = [];
  for (const reference of references) {
    const list = lists.at(-1);
    const last = list?.at(-1);
    const joint = last ? text.slice(last.end, reference.start) : '';
    // In "Fix #12, #15 can wait", the second opens a clause of its own.
    const opensClause = /^ (?:is|was|has|can|will|should|looks|seems)\b/.test(
      text.slice(reference.end, reference.end + 9),
    );
    if (list && !opensClause && JOINT.test(joint)) list.push(reference);
    else lists.push([reference]);
  }
  return lists;
}

function isAsked(text: string, list: Reference[]): boolean {
  const start = list[0]?.start ?? 0;
  const end = list.at(-1)?.end ?? 0;
  const before = sentenceBefore(text, start);
  return asksForWork({
    before,
    after: sentenceAfter(text, end),
    onward: text.slice(end, end + NEARBY_CHARS),
    opensPrompt: before.length === start,
    doubtful: list.every(({ item: { key, url } }) => !url && (SMALL.test(key) || GREY.test(key))),
  });
}

function distinct(references: Reference[]): WorkItemRef[] {
  const items = new Map<string, WorkItemRef>();
  for (const { item } of references) items.set(item.key, { ...items.get(item.key), ...item });
  return [...items.values()];
}

/** The work items that a prompt names. `here` is the repository whose issues need no prefix. */
export function readPrompt(prompt: string, here: Repository = {}): PromptItems {
  const text = typedPart(prompt);
  const references = findReferences(text, here).filter((reference) => !isOtherNumber(text, reference));
  if (references.length === 0) return { asked: [], mentions: [] };
  // A prompt that is all in quotes is the user's own.
  const unquoted = text.replace(QUOTED, (quote) =>
    quote === text && /^["“']/.test(text) ? ` ${quote.slice(1, -1)} ` : quote.replace(/./g, '"'),
  );
  const spoken = references.filter(({ start }) => unquoted[start] !== '"');
  const keys = new Set(
    listsOf(unquoted, spoken).flatMap((list) => (isAsked(unquoted, list) ? list.map(({ item }) => item.key) : [])),
  );
  const items = distinct(references);
  return { asked: items.filter(({ key }) => keys.has(key)), mentions: items.filter(({ key }) => !keys.has(key)) };
}
