import type { WorkItemRef } from '@muster/domain';

export interface Repository {
  name?: string;
  githubRepo?: string;
}

/** Names of standards, algorithms, processors, models and periods, which look like tracker keys. */
const NOT_TRACKERS = new Set(
  `ADR AES AGPL AMD ANSI ARM ASCII BASE BSD CC COVID CP CRC CVE CWE DDR ECMA ED EIP ERC ERR ERROR ES FIPS FY GHSA GMT GPL GPT
  H1 H2 HMAC HS HTML HTTP IEC IEEE INT IPV ISO JDK JSR LATIN LGPL MD MPEG MPL NIST OAUTH PBKDF PEP PKCS Q1 Q2 Q3
  Q4 RFC RS RSA SECP SHA SHA2 SHA3 SKU SOC SSL TLS TOP UCS USB UTC UTF WCAG WIN WINDOWS X86`.split(/\s+/),
);

const NUMBER = String.raw`[1-9]\d{0,4}`;
const NAME = String.raw`[\w.-]{1,50}`;
/** A version, a date or a longer word goes on where a reference would end. */
const END = String.raw`(?!\w|[.-]\d)`;
const URL_REST = String.raw`(?:[\w/#?=&%+~@:.-]*[\w/])?`;
export const TRACKER_KEY = String.raw`(?<project>[A-Z][A-Z0-9]{1,9})-[1-9]\d{0,5}${END}`;

const REFERENCE = new RegExp(
  [
    String.raw`(?<url>https?://[\w.:-]{1,100}/(?:${NAME}/){0,4}?(?<urlRepo>${NAME}/${NAME})(?:/-)?/(?:issues|pull)/(?<urlNumber>[1-9]\d{0,8})\b)${URL_REST}`,
    String.raw`(?<trackerUrl>https?://[\w.:/-]{1,150}?(?:/browse/|/issue/|\?selectedIssue=)(?<urlKey>[A-Z][A-Z0-9]{1,9}-\d{1,6})\b)${URL_REST}`,
    `https?://${URL_REST}`,
    String.raw`(?:(?<![\w/.#])(?<repo>${NAME}/${NAME})|(?<![\w#&])|(?<=\b(?:[Ii]ssue|[Bb]ug|PR|[Ff]ix)))#(?<number>${NUMBER})${END}`,
    String.raw`(?<=\b[Ii]ssue (?:number |no\. )?)(?<bare>${NUMBER})${END}(?! (?!and|then|in|on|by|with|please|now|next|first|from|using)[a-z])`,
    String.raw`(?<![\w/-])(?<key>${TRACKER_KEY})`,
  ].join('|'),
  'g',
);

export const isTracker = (project: string): boolean => !NOT_TRACKERS.has(project);

export interface Reference {
  item: WorkItemRef;
  start: number;
  end: number;
}

function itemOf(groups: Record<string, string | undefined>, here: Repository): WorkItemRef | undefined {
  const { url, urlRepo, urlNumber, trackerUrl, urlKey, repo, number, bare, key, project } = groups;
  if (urlNumber) return { key: issueKey(urlNumber, urlRepo, here), url };
  if (urlKey) return { key: urlKey, url: trackerUrl };
  if (key && project) return isTracker(project) ? { key } : undefined;
  const digits = number ?? bare;
  return digits ? { key: issueKey(digits, repo, here) } : undefined;
}

/** All that has the form of a reference, in order. `here` is the repository whose issues need no prefix. */
export function findReferences(text: string, here: Repository = {}): Reference[] {
  return [...text.matchAll(REFERENCE)].flatMap(({ 0: whole, index: start, groups = {} }) => {
    const item = itemOf(groups, here);
    return item ? [{ item, start, end: start + whole.length }] : [];
  });
}

export function issueKey(number: string, repo: string | undefined, here: Repository): string {
  const isHere = here.githubRepo
    ? repo?.toLowerCase() === here.githubRepo.toLowerCase()
    : repo?.split('/').at(-1) === here.name;
  return `${!repo || isHere ? '' : repo}#${number}`;
}
