import {
  byPosition,
  changedAfter,
  countUpTo,
  DELIVERIES,
  type Delivery,
  isRepoNamed,
  quoted,
  Refusal,
  readTypedKey,
  type Shelf,
  type TeamItem,
  type TeamItems,
  WORK_STATUSES,
  type WorkStatus,
} from '@muster/domain';
import { MOST_PAGE_ROWS } from '../budget/page.ts';

const MOST_CANDIDATES = 5;

export interface ItemFilter {
  key?: string;
  repo?: string;
  state?: WorkStatus[];
  delivery?: Delivery[];
  has?: 'unlanded';
  /** An agent's id. */
  instanceId?: string;
  /** A position. An item that is running counts as changed. */
  since?: number;
}

/** Where a page ended: the position of its last item, and how many items of that position it had shown. */
export type ItemPlace = [position: number, shown: number];

const qualifiedKey = ({ key, repo }: TeamItem): string =>
  repo === undefined ? key : `${repo}${key.startsWith('#') ? '' : ' '}${key}`;

function splitKey(key: string): [tracker: string, number: number] {
  const digits = /\d{1,9}$/.exec(key)?.[0] ?? '';
  return [key.slice(0, key.length - digits.length), Number(digits)];
}

/** A key that holds the wanted one is nearest. After it come those of the same tracker, by their number. */
function distance(key: string, wanted: string): number {
  const [one, other] = [key.toLowerCase().replace('#', ''), wanted.replace('#', '')];
  const [tracker, number] = splitKey(one);
  const [wantedTracker, wantedNumber] = splitKey(other);
  if (one.includes(other) || other.includes(one)) return Math.abs(one.length - other.length);
  return Math.abs(number - wantedNumber) + (tracker === wantedTracker ? 1 : 1e12);
}

function notFound(field: 'key' | 'repo', typed: string, nearest: string[]): Refusal {
  const remedy = nearest.length > 0 ? 'the nearest are in candidates' : 'it has had no item yet';
  const candidates = [...new Set(nearest)].slice(0, MOST_CANDIDATES);
  return new Refusal(
    field === 'key' ? 'item_not_found' : 'repo_not_found',
    `${field} ${quoted(typed)} is not one that your team has worked on; ${remedy}.`,
    { candidates },
  );
}

const firstOf = (shelf: Shelf): TeamItem => shelf[0] as TeamItem;

/** Refuses a repository that names nothing, since an empty list would pass for "nothing to do". */
function inRepo(items: TeamItems, repo: string | undefined): Shelf[] {
  const shelves = items.shelves().filter((shelf) => repo === undefined || isRepoNamed(firstOf(shelf).repo, repo));
  if (repo === undefined || shelves.length > 0) return shelves;
  const newest = items.shelves().map((shelf) => shelf.at(-1) as TeamItem);
  const repos = newest.sort(byPosition).flatMap((item) => item.repo ?? []);
  throw notFound('repo', repo, repos.reverse());
}

/** Refuses a key that names nothing. Each item comes on a shelf of its own. */
function withKey(items: TeamItems, key: string, repo: string | undefined): Shelf[] {
  const typed = readTypedKey(key);
  const isMeant = (item: TeamItem): boolean =>
    (repo === undefined || isRepoNamed(item.repo, repo)) &&
    ((typed.keys.includes(item.key.toLowerCase()) &&
      (typed.repo === undefined || isRepoNamed(item.repo, typed.repo))) ||
      qualifiedKey(item) === key ||
      item.key === key);
  const likely = [...new Set([key, ...typed.keys].flatMap((each) => items.keyed(each)))].filter(isMeant);
  const found = likely.length > 0 ? likely : items.all().filter(isMeant);
  if (found.length > 0) return found.map((item) => [item]);
  const near = items.all().map((item) => ({ item, distance: distance(item.key, typed.keys[0] ?? '') }));
  near.reverse().sort((one, other) => one.distance - other.distance);
  throw notFound(
    'key',
    key,
    near.slice(0, MOST_CANDIDATES).map(({ item }) => qualifiedKey(item)),
  );
}

/** The items that match. No shelf is empty. */
export function selectItems(items: TeamItems, filter: ItemFilter): Shelf[] {
  const { key, repo, state = [], delivery = [], has, instanceId, since } = filter;
  const isWanted = (item: TeamItem): boolean =>
    (state.length === 0 || state.includes(item.state)) &&
    (delivery.length === 0 || delivery.includes(item.delivery)) &&
    (!has || item.unlanded);
  const isTheirs = ({ listings }: TeamItem): boolean => listings.some((each) => each.instanceId === instanceId);
  return (key === undefined ? inRepo(items, repo) : withKey(items, key, repo))
    .filter((shelf) => isWanted(firstOf(shelf)))
    .map((shelf) => (since === undefined || firstOf(shelf).state === 'running' ? shelf : changedAfter(shelf, since)))
    .map((shelf) => (instanceId === undefined ? shelf : shelf.filter(isTheirs)))
    .filter((shelf) => shelf.length > 0);
}

const sizeOf = (shelves: Shelf[]): number => shelves.reduce((total, shelf) => total + shelf.length, 0);

function tally<Value extends string>(
  values: readonly Value[],
  shelves: Shelf[],
  of: (item: TeamItem) => Value,
): Partial<Record<Value, number>> {
  const counts = values.map((value) => [value, sizeOf(shelves.filter((shelf) => of(firstOf(shelf)) === value))]);
  return Object.fromEntries(counts.filter(([, count]) => count !== 0));
}

export function countItems(shelves: Shelf[]): {
  total: number;
  counts: Partial<Record<WorkStatus, number>>;
  deliveries: Partial<Record<Delivery, number>>;
} {
  return {
    total: sizeOf(shelves),
    counts: tally(WORK_STATUSES, shelves, ({ state }) => state),
    deliveries: tally(DELIVERIES, shelves, ({ delivery }) => delivery),
  };
}

/** The items of these shelves up to a position, newest first. */
function* newestUpTo(shelves: Shelf[], position: number): Generator<TeamItem> {
  const left = shelves.map((shelf) => countUpTo(shelf, position));
  for (;;) {
    let newest: { item: TeamItem; index: number } | undefined;
    for (const [index, count] of left.entries()) {
      const item = count > 0 && shelves[index]?.[count - 1];
      if (item && (!newest || byPosition(item, newest.item) > 0)) newest = { item, index };
    }
    if (!newest) return;
    (left[newest.index] as number)--;
    yield newest.item;
  }
}

/** The items after a place, newest first. One more than `most` shows that they go on. */
export function pageOfItems(
  shelves: Shelf[],
  after: ItemPlace | undefined,
  most = MOST_PAGE_ROWS,
): { key: ItemPlace; item: TeamItem }[] {
  const [before, skipped] = after ?? [Infinity, 0];
  const rows: { key: ItemPlace; item: TeamItem }[] = [];
  let key: ItemPlace = [Infinity, 0];
  for (const item of newestUpTo(shelves, before)) {
    if (rows.length > most) break;
    key = [item.position, item.position === key[0] ? key[1] + 1 : 1];
    if (item.position < before || key[1] > skipped) rows.push({ key, item });
  }
  return rows;
}
