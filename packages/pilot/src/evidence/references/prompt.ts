import type { WorkItemRef } from '@muster/domain';

export interface Repository {
  name?: string;
  githubRepo?: string;
}

/** Names of standards, algorithms, processors, models and periods, which look like tracker keys. */
const NOT_TRACKERS = new Set(
  `ADR AES AGPL AMD ANSI ARM ASCII BASE BSD CC COVID CP CRC CVE CWE DDR ECMA ED EIP ERC ES FIPS FY GHSA GMT GPL GPT
  H1 H2 HMAC HS HTML HTTP IEC IEEE INT IPV ISO JDK JSR LATIN LGPL MD MPEG MPL NIST OAUTH PBKDF PEP PKCS Q1 Q2 Q3
  Q4 RFC RS RSA SECP SHA SHA2 SHA3 SOC SSL TLS TOP UCS USB UTC UTF WCAG WIN WINDOWS X86`.split(/\s+/),
);

const NUMBER = String.raw`[1-9]\d{0,4}`;
const NAME = String.raw`[\w.-]{1,50}`;
/** A version, a date or a longer word goes on where a reference would end. */
const END = String.raw`(?!\w|[.-]\d)`;
export const TRACKER_KEY = String.raw`(?<project>[A-Z][A-Z0-9]{1,9})-[1-9]\d{0,5}${END}`;

const REFERENCE = new RegExp(
  [
    String.raw`https?://[\w.:-]{1,100}/(?:${NAME}/){0,4}?(?<urlRepo>${NAME}/${NAME})(?:/-)?/issues/(?<urlNumber>[1-9]\d{0,8})\b`,
    String.raw`(?:(?<![\w/.#])(?<repo>${NAME}/${NAME})|(?<![\w#&])|(?<=\b(?:[Ii]ssue|[Bb]ug|PR)))#(?<number>${NUMBER})${END}`,
    String.raw`(?<![\w-])${TRACKER_KEY}`,
  ].join('|'),
  'g',
);
/** Stack frames in pasted code, a URL's fragment and colours use the same sign. */
const NOT_PROSE =
  /```[\s\S]*?```|#(?<=:\/\/\S{1,200})[\w-]*|\b(?:colou?r|background|fill|stroke|solid)["']?:? {0,2}["']?#\d{3,4}\b/gi;

export const isTracker = (project: string): boolean => !NOT_TRACKERS.has(project);

/** The distinct work items that a text names, in order. `here` is the repository whose issues need no prefix. */
export function referencesIn(text: string, here: Repository = {}): WorkItemRef[] {
  const items = new Map<string, WorkItemRef>();
  for (const { 0: whole, groups = {} } of text.replace(NOT_PROSE, ' ').matchAll(REFERENCE)) {
    const { project, urlRepo, urlNumber, repo, number } = groups;
    if (project && !isTracker(project)) continue;
    const key = project ? whole : issueKey(urlNumber ?? number ?? '', urlRepo ?? repo, here);
    items.set(key, { ...items.get(key), key, ...(urlRepo && { url: whole }) });
  }
  return [...items.values()];
}

export function issueKey(number: string, repo: string | undefined, here: Repository): string {
  const isHere = here.githubRepo
    ? repo?.toLowerCase() === here.githubRepo.toLowerCase()
    : repo?.split('/').at(-1) === here.name;
  return `${!repo || isHere ? '' : repo}#${number}`;
}
