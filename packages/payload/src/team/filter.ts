import { hash } from 'node:crypto';
import { ACTIVITIES, type Activity, quoted } from '@muster/domain';
import { DETAILS, type Detail } from '../replies/rungs.ts';
import { FLAGS, type Flag } from '../replies/status.ts';
import { Walk } from './paging.ts';

/** The arguments that a cursor carries from page to page. */
export interface Filter {
  activity?: Activity[];
  has?: Flag;
  workItem?: string;
  /** Stands for `workItem`, whose key may be too long for a cursor. `withCursorFilter` sets it. */
  itemDigest?: number;
  scope?: 'direct' | 'all';
  closed?: boolean;
  detail?: Detail;
  changedSince?: number;
  cursor?: string;
}

const ALL = 1;
const CLOSED = 2;

/** `12` is `#12`, and `eng-7` is `ENG-7`. */
export function digestOfKey(key: string): number {
  const plain = key
    .trim()
    .toLowerCase()
    .replace(/^#(?=\d+$)/, '');
  return Number.parseInt(hash('sha1', plain).slice(0, 12), 16);
}

export function packFilter({
  activity = [],
  has,
  scope,
  closed,
  detail,
  changedSince,
  itemDigest = 0,
}: Filter): string {
  const activities = ACTIVITIES.reduce((mask, each, bit) => mask | (activity.includes(each) ? 1 << bit : 0), 0);
  const parts = [
    activities,
    has ? FLAGS.indexOf(has) + 1 : 0,
    (scope === 'all' ? ALL : 0) | (closed ? CLOSED : 0),
    detail ? DETAILS.indexOf(detail) + 1 : 0,
  ];
  const numbers = [...parts, changedSince === undefined ? 0 : changedSince + 1, itemDigest];
  return numbers
    .map((number) => (number === 0 ? '' : number.toString(36)))
    .join('_')
    .replace(/_+$/, '');
}

/** Fills in from the cursor what this call leaves out. */
export function withCursorFilter<Arguments extends Filter>(given: Arguments): Arguments & Filter {
  const numbers = new Walk(given.cursor).query.split('_').map((digits) => Number.parseInt(digits, 36) || 0);
  const [activities = 0, flag = 0, reach = 0, detail = 0, since = 0, item] = numbers;
  const activity = given.activity?.length ? given.activity : ACTIVITIES.filter((_, bit) => activities & (1 << bit));
  // Not a spread, for the reason given at `amend`.
  return Object.assign({}, given, {
    activity: activity.length > 0 ? [...new Set(activity)] : undefined,
    has: given.has ?? FLAGS[flag - 1],
    itemDigest: given.workItem === undefined ? item : digestOfKey(given.workItem),
    scope: given.scope ?? (reach & ALL ? 'all' : 'direct'),
    closed: given.closed ?? (reach & CLOSED) !== 0,
    detail: given.detail ?? DETAILS[detail - 1],
    changedSince: given.changedSince ?? (since ? since - 1 : undefined),
  });
}

/** Says outright that nobody matches, so that an empty list is not taken for a failed read. */
export function noneMatches(total: number, { activity, has, workItem, itemDigest, changedSince }: Filter): string {
  const conditions = [
    activity && `is ${activity.join(' or ')}`,
    has && `has ${has}`,
    itemDigest && `is on ${workItem === undefined ? 'that item' : quoted(workItem)} now`,
    changedSince !== undefined && `has changed since position ${changedSince}`,
  ];
  return `None of the ${total} ${conditions.filter(Boolean).join(' and ')}.`;
}
