import type { Delisting } from '../state/share.ts';
import { type AgentListing, sumListings, type TeamItem } from './team-items.ts';

/** Items that are alike in state, delivery, repository and being unlanded, the least recently changed first. */
export type Shelf = readonly TeamItem[];

type Placed = Pick<TeamItem, 'position' | 'id'>;

export const byPosition = (one: Placed, other: Placed): number =>
  one.position - other.position || Number(one.id > other.id) - Number(one.id < other.id);

const labelOf = ({ state, delivery, unlanded, repo = '' }: TeamItem): string =>
  `${state} ${delivery} ${unlanded} ${repo}`;

const looseKey = (key: string): string => key.toLowerCase().replace(/^#/, '');

/** How many of a shelf's items come before the first that is `beyond`. */
function countBefore(shelf: Shelf, beyond: (item: TeamItem) => boolean): number {
  let [low, high] = [0, shelf.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (beyond(shelf[middle] as TeamItem)) high = middle;
    else low = middle + 1;
  }
  return low;
}

export const countUpTo = (shelf: Shelf, position: number): number =>
  countBefore(shelf, (item) => item.position > position);

export const changedAfter = (shelf: Shelf, position: number): Shelf => shelf.slice(countUpTo(shelf, position));

/** The items of several shelves, the least recently changed first. */
export const merged = (shelves: Shelf[]): TeamItem[] => ([] as TeamItem[]).concat(...shelves).sort(byPosition);

/**
 * A team's items, kept up to date from the listings that have changed. A filter takes or leaves whole shelves and a
 * count adds up their lengths, so that neither costs more as history grows.
 */
export class TeamItems {
  private readonly byId = new Map<string, TeamItem>();
  private readonly byKey = new Map<string, TeamItem[]>();
  private readonly byLabel = new Map<string, TeamItem[]>();

  /** None is empty. They change with the items, so use them at once. */
  shelves(): Shelf[] {
    return [...this.byLabel.values()];
  }

  /** The least recently changed comes first. */
  all(): TeamItem[] {
    return merged(this.shelves());
  }

  /** Those with this key in any repository, whatever its case, and with or without a `#`. */
  keyed(key: string): TeamItem[] {
    return this.byKey.get(looseKey(key))?.toSorted(byPosition) ?? [];
  }

  take(changes: (AgentListing | (Delisting & { instanceId: string }))[]): void {
    for (const change of changes.toSorted(byPosition)) {
      const others =
        this.remove(change.id)?.listings.filter(({ instanceId }) => instanceId !== change.instanceId) ?? [];
      const item = sumListings('removed' in change ? others : [change, ...others]);
      if (item) this.add(item);
    }
  }

  /** For as long as `read` takes, which must not await, these stand in for the items with their ids. */
  including<Result>(standIns: TeamItem[], read: () => Result): Result {
    const displaced = standIns.flatMap(({ id }) => this.remove(id) ?? []);
    const inOrder = standIns.toSorted(byPosition);
    for (const item of inOrder) this.add(item);
    try {
      return read();
    } finally {
      for (const { id } of inOrder.reverse()) this.remove(id);
      for (const item of displaced) this.add(item);
    }
  }

  private add(item: TeamItem): void {
    const [key, label] = [looseKey(item.key), labelOf(item)];
    const shelf = this.byLabel.get(label) ?? [];
    shelf.splice(
      countBefore(shelf, (other) => byPosition(other, item) > 0),
      0,
      item,
    );
    this.byLabel.set(label, shelf);
    this.byKey.set(key, [...(this.byKey.get(key) ?? []), item]);
    this.byId.set(item.id, item);
  }

  private remove(id: string): TeamItem | undefined {
    const item = this.byId.get(id);
    if (!item) return undefined;
    const [key, label] = [looseKey(item.key), labelOf(item)];
    const shelf = this.byLabel.get(label) ?? [];
    shelf.splice(
      countBefore(shelf, (other) => byPosition(other, item) >= 0),
      1,
    );
    if (shelf.length === 0) this.byLabel.delete(label);
    const others = this.byKey.get(key)?.filter((other) => other !== item) ?? [];
    if (others.length > 0) this.byKey.set(key, others);
    else this.byKey.delete(key);
    this.byId.delete(id);
    return item;
  }
}
