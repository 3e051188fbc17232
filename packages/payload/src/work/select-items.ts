import {
  DELIVERIES,
  type Delivery,
  isRepoNamed,
  quoted,
  Refusal,
  readTypedKey,
  type TeamItem,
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

/** Refuses a key or a repository that names nothing, since an empty list would pass for "nothing to do". */
function named(all: Iterable<TeamItem>, { key, repo }: ItemFilter): Iterable<TeamItem> {
  if (key === undefined && repo === undefined) return all;
  const items = [...all];
  const inRepo = repo === undefined ? items : items.filter((item) => isRepoNamed(item.repo, repo));
  if (key === undefined) {
    if (inRepo.length > 0) return inRepo;
    throw notFound('repo', repo ?? '', items.flatMap((item) => item.repo ?? []).reverse());
  }
  const typed = readTypedKey(key);
  const found = inRepo.filter(
    (item) =>
      (typed.keys.includes(item.key.toLowerCase()) &&
        (typed.repo === undefined || isRepoNamed(item.repo, typed.repo))) ||
      qualifiedKey(item) === key ||
      item.key === key,
  );
  if (found.length > 0) return found;
  const near = items.reverse().map((item) => ({ item, distance: distance(item.key, typed.keys[0] ?? '') }));
  near.sort((one, other) => one.distance - other.distance);
  throw notFound(
    'key',
    key,
    near.slice(0, MOST_CANDIDATES).map(({ item }) => qualifiedKey(item)),
  );
}

/** The items that match, in the order given. */
export function selectItems(all: Iterable<TeamItem>, filter: ItemFilter): TeamItem[] {
  const { state = [], delivery = [], has, instanceId, since } = filter;
  const selected: TeamItem[] = [];
  for (const item of named(all, filter)) {
    if (state.length > 0 && !state.includes(item.state)) continue;
    if (delivery.length > 0 && !delivery.includes(item.delivery)) continue;
    if ((has && !item.unlanded) || (since !== undefined && item.position <= since && item.state !== 'running'))
      continue;
    if (instanceId === undefined || item.listings.some((listing) => listing.instanceId === instanceId))
      selected.push(item);
  }
  return selected;
}

function tally<Value extends string>(
  values: readonly Value[],
  items: TeamItem[],
  of: (item: TeamItem) => Value,
): Partial<Record<Value, number>> {
  const counts = new Uint32Array(values.length);
  for (const item of items) (counts[values.indexOf(of(item))] as number)++;
  return Object.fromEntries(
    values.flatMap((value, index) => (counts[index] ? [[value, counts[index]]] : [])),
  ) as Partial<Record<Value, number>>;
}

export function countItems(items: TeamItem[]): {
  total: number;
  counts: Partial<Record<WorkStatus, number>>;
  deliveries: Partial<Record<Delivery, number>>;
} {
  return {
    total: items.length,
    counts: tally(WORK_STATUSES, items, ({ state }) => state),
    deliveries: tally(DELIVERIES, items, ({ delivery }) => delivery),
  };
}

/** Of items that come oldest first, those after a place, newest first. One more than `most` shows that they go on. */
export function pageOfItems(
  items: TeamItem[],
  after: ItemPlace | undefined,
  most = MOST_PAGE_ROWS,
): { key: ItemPlace; item: TeamItem }[] {
  const [before, skipped] = after ?? [Infinity, 0];
  const rows: { key: ItemPlace; item: TeamItem }[] = [];
  let key: ItemPlace = [Infinity, 0];
  for (
    let index = items.findLastIndex(({ position }) => position <= before);
    index >= 0 && rows.length <= most;
    index--
  ) {
    const item = items[index] as TeamItem;
    key = [item.position, item.position === key[0] ? key[1] + 1 : 1];
    if (item.position < before || key[1] > skipped) rows.push({ key, item });
  }
  return rows;
}
