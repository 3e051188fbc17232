/**
 * Whether the words around a reference ask for work on it. Only known ways of asking count: a request that is missed is
 * still a mention, while a wrong item would be told to the Lead as a fact.
 */

/** Alternatives are parted by commas. The longest is tried first, so that "take on" is not read as "take". */
const anyOf = (list: string): string =>
  `(?:${list
    .split(/,\s+/)
    .sort((one, other) => other.length - one.length)
    .join('|')})`;
const pattern = (source: string): RegExp => new RegExp(source, 'i');
const wordIn = (list: string): string => String.raw`\b${anyOf(list)}\b`;

const OPENING = anyOf(`ok(?:ay)?, now, next, then, also, first, so, just, great, good, cool, thanks, yes, yeah, alright,
  hey, hi, claude, codex, please, pls, plz, kindly, actually, instead, finally, go, go ahead, quickly, let'?s, let us, lets,
  (?:can|could|would|will) (?:you|u|we), i(?:'d| would)? (?:like|want|need)(?: you)? to, (?:we|you) (?:should|must|need to|have to),
  you(?:'re| are|'ll be| will be| will| can), your (?:next )?(?:task|job|goal) is to, time to, try (?:to|and), help me(?: to)?,
  start(?: by)?, keep, mind, after that, continue, por favor, ahora, agora, puedes, pode, peux-tu, tu peux, maintenant, merci de, bitte, jetzt,
  ora, per favore, puoi, пожалуйста, теперь, давай, proszę, teraz, nu`);
const WORK =
  anyOf(`fix(?:ing)?, (?:re)?solv(?:e|ing), implement(?:ing)?, address, tackle, handle, debug, investigate, finish(?: up| off)?,
  complete, repro(?:duce)?, review, triage, redo, resume, patch, work(?:ing)? (?:on|through), look(?:ing)? (?:into|at), dig into,
  (?:take|have) a (?:look|crack|stab|go) at, take care of, deal with, sort out, figure out, pick up, take (?:on|over), knock out, wrap up,
  get (?:started|going) (?:on|with), (?:start|begin|continue|resume) (?:the )?work on, (?:start|begin|continue|proceed|carry on) (?:on|with), focus on,
  (?:write|make|prepare|open|create|submit|send) an? (?:fix|patch|pr|pull request) (?:for|that (?:fixes|closes|resolves)|to (?:fix|close|resolve)|fixing),
  /(?:[\\w:-]*(?:fix|issue|work|implement)[\\w-]*), arregla(?:r)?, corrige(?:r)?, corrija, corrigir, resuelve, resolv(?:a|er), soluciona(?:r)?,
  implementa(?:r)?, trabaja(?:r)? en, trabalhe n[ao], résous, traite, implémente, travaille sur, (?:t'occuper|occupe-toi) d[eu], behebe?, löse, bearbeite,
  implementiere, fixe, kümmere? dich um, arbeite an, risolvi, correggi, sistema, исправь(?:те)?, почини, пофикси, реализуй, возьми, займись,
  napraw, zajmij się, los`);
/** These also choose among options, and go with colours. */
const TAKE =
  anyOf(`do, take, grab, start, begin, continue, (?:switch|move|moving|go back|back|get back|return|on)(?: over)?(?: on)? ?(?:to|onto),
  next(?: up| one| task| issue)?(?: is)?, up next, (?:your )?(?:next |new )?(?:task|job|goal)(?: is)?, i(?:'ve| have)? assigned you, сделай, haz, faça, fais, mach`);
const ITEM =
  anyOf(`issues?, bugs?, tickets?, tasks?, stor(?:y|ies), features?, prs?, pull request, incidencia, tarea, tarefa, problema,
  problème, fehler, задач[уаей]+, баг, тикет`);
const FILLER =
  anyOf(`${ITEM}, the, this, that, these, both, following, open, github, gh, gitlab, jira, linear, number, no, now, next, why, el, la,
  le, l'issue, o, a, il, den, das, die, dem`);
const SET_OUT =
  '(?:described|reported|requested|outlined|specified|filed|tracked|detailed|proposed) (?:in|at|as|under)';
const DESCRIBED = anyOf(`${SET_OUT},
  (?:bug|crash|problem|error|feature|issue|changes?|spec|proposal) (?:in|from|at), (?:in|from|for) (?:issue|ticket), (?:comments|feedback|failures|checks|ci|conflicts) (?:on|in), (?:rest|remainder) of`);

const CLAUSE_START = /, | - (?=.)| (?:and|then|but) /i;
const OPENS = pattern(`^${OPENING},? `);
const WORKS = pattern(`^${WORK} `);
const TAKES = pattern(`^${TAKE} `);
const POINTS = /^(?:see|read|check(?: out)?|open|view|here is|here's|there is) /i;
const FILLERS = pattern(`^(?:${FILLER} )*$`);
const DESCRIBES = pattern(`^(?:\\S+ ){0,5}${DESCRIBED} `);
const BUILDS = pattern(`^(?:add|build|create|write|make) (?:\\S+ ){1,8}${SET_OUT} `);
/** Verbs that go round their object: "get #12 fixed". */
const AROUND: [before: RegExp, after: RegExp][] = [
  [/^get /i, /^ (?:fixed|done|resolved|sorted|implemented|finished)\b/i],
  [/^pick /i, /^ (?:back )?up\b/i],
  [/^(?:schau|sieh) dir (?:bitte |mal )*/i, /^ (?:bitte |mal )*an\b/i],
];
const NAMES_ITEM = pattern(`(?:^| )${ITEM} $`);
const IT = /^(?:it|this|that)(?: one| issue| bug)?(?: please| now)? $/i;
const ASKS_AFTER = pattern(
  `^ ?${anyOf(`(?:still )?needs (?:fixing|a fix|to be (?:fixed|done|implemented)), is (?:next|yours), (?:bitte )?(?:beheben|fixen|lösen|umsetzen|bearbeiten|implementieren),
  (?:\\S+ ){0,2}(?:düzelt|çöz)\\b, (?:の(?:バグ|不具合|問題))?[をに] ?(?:直して|修正|対応|実装|解決|着手|やって|お願い|進めて|調査), (?:이슈)?[을를]? ?(?:수정|고쳐|해결|구현|처리|작업)`)}`,
);
const ASKS_IN_CHINESE =
  /(?:^|[，, ])(?:请|請|帮我|幫我|帮忙|现在|接下来|先|继续|麻烦你?){0,3}(?:修复|修復|解决|解決|处理|處理|实现|實現|完成|修)(?:一下|下)? ?(?:issue|问题)? ?$/u;

/** Anywhere before it in the sentence: the work is another's, is not for now, or is only asked about. */
const NOT_NOW_BEFORE = pattern(
  `${wordIn(`if, unless, whether, when, once, before, until, ask, tell, told, said, says, delegate, assign, i'll, we'll, i will, tomorrow, later`)}|^(?:did|does|has|have (?:you|we)|is|was|should|how|why|what|who|which)\\b`,
);
const NOT_NOW_AFTER = pattern(
  `^[^,]{0,24}?(?:${wordIn('later, eventually, some ?day, at some point, not (?:now|yet|today), tomorrow, next (?:week|sprint|time), another (?:day|time), myself, nicht, später')}|ないで|しない|不要|지 ?마)`,
);
const DENIED = pattern(`${wordIn(`don'?t, do not, never`)}[^,]*$`);
const OF_A_LIST =
  /\b(?:list|above|review|findings|suggestions|plan|the rest|the others|you (?:found|listed|mentioned))\b(?! (?:pr|#| ?$))/i;
const POLITE = pattern(
  wordIn('(?:can|could|would|will) (?:you|u|we), please, puedes, pode, peux-tu, tu peux, kannst du, puoi'),
);

export interface Wording {
  /** The sentence up to the reference, and the rest of it. */
  before: string;
  after: string;
  /** What follows it, beyond its sentence. */
  onward: string;
  /** Nothing but the reference's own sentence comes before it. */
  opensPrompt: boolean;
  /** A number that may as well be a choice among options, or a colour. */
  doubtful: boolean;
}

/** Marks of emphasis and brackets carry no meaning here. */
const plain = (text: string): string =>
  text
    .replace(/ - +$/, ' ')
    .replace(/[*`[\]()<>:：]|^\s*(?:[-•]|\d+[.)]) /g, ' ')
    .replace(/[ \t\u00a0]+/g, ' ')
    .replaceAll('’', "'");

/** A clause, and what is left of it after each word that only leads in: "now", "please", "can you". */
function readingsOf(clause: string): string[] {
  const opening = OPENS.exec(clause)?.[0];
  return opening ? [clause, ...readingsOf(clause.slice(opening.length))] : [clause];
}

/** What stands between a clause's verb and its end, in each reading that opens with such a verb. */
const objectsOf = (verb: RegExp, readings: string[]): string[] =>
  readings.filter((reading) => verb.test(reading)).map((reading) => reading.replace(verb, ''));

const leadsToIt = (words: string): boolean => words === '' || FILLERS.test(words);

/** "…and fix it" */
const asksForIt = (onward: string): boolean =>
  plain(onward)
    .split(/[.,!?\n]| (?:and|then) /)
    .flatMap((clause) => readingsOf(`${clause.trim()} `))
    .some((reading) => /^do it $/i.test(reading) || objectsOf(WORKS, [reading]).some((object) => IT.test(object)));

export function asksForWork({ doubtful, ...wording }: Wording): boolean {
  const before = plain(`${wording.before} `).trimStart();
  const after = plain(wording.after);
  if (NOT_NOW_BEFORE.test(before) || DENIED.test(before) || NOT_NOW_AFTER.test(after)) return false;
  if (/[?？]$/.test(after) && !POLITE.test(before + after)) return false;
  // "Fix the #1 complaint", "fix #2 from your list"
  if (doubtful && (/\bthe $/i.test(before) || OF_A_LIST.test(before + after))) return false;

  const readings = readingsOf(before.split(CLAUSE_START).at(-1) ?? '');
  const objects = objectsOf(WORKS, readings);
  if (objects.some((object) => leadsToIt(object) || leadsToIt(object.replace(DESCRIBES, '')))) return true;
  if (objectsOf(BUILDS, readings).some(leadsToIt)) return true;
  if (AROUND.some(([verb, rest]) => rest.test(after) && objectsOf(verb, readings).some(leadsToIt))) return true;
  if (ASKS_IN_CHINESE.test(before)) return true;
  const standsFirst = readingsOf(before).some(leadsToIt);
  if ((standsFirst || /^kannst du |[\u3040-\ud7af] $/i.test(before)) && ASKS_AFTER.test(after)) return true;

  if (doubtful && !NAMES_ITEM.test(before)) return false;
  if (objectsOf(TAKES, readings).some(leadsToIt)) return true;
  // "Fix the login bug (#64)"
  if (objects.length > 0 && wording.before.endsWith('(') && wording.after.startsWith(')')) return true;

  if (!wording.opensPrompt) return false;
  if ((standsFirst || objectsOf(POINTS, readings).some(leadsToIt)) && asksForIt(wording.onward)) return true;
  // Alone, or as the heading of its own title.
  return (
    standsFirst &&
    (/^[ ,]*(?:(?:please|pls|next|now) ?){0,2}[ .!]*$/i.test(after) || /^(?:\]|:| [-–—]) /.test(wording.after))
  );
}
