import { DELIVERIES, type Delivery, type Listing, type Part } from '../state/share.ts';
import { bareKey, namedRepo, type WorkStatus } from '../state/work-item.ts';

export type AgentListing = Listing & { instanceId: string };

/** An item as a team has it: the sum of its agents' listings. */
export interface TeamItem {
  id: string;
  key: string;
  repo?: string;
  /** Where in the log its state or its delivery last changed. */
  position: number;
  state: WorkStatus;
  statePosition: number;
  delivery: Delivery;
  /** Its delivery is unknown because all its changes went with no commit seen. */
  vanished: boolean;
  deliveryPosition: number;
  deliveryAt: number;
  /** Nobody is working on it, and some of its work exists and has not landed. */
  unlanded: boolean;
  /** The one that decides the state comes first. */
  listings: AgentListing[];
}

const rankOf = ({ delivery }: Part): number => DELIVERIES.indexOf(delivery);
const isUnderway = (part: Part): boolean => rankOf(part) < DELIVERIES.indexOf('landed');
const isShared = ({ delivery }: Part): boolean => delivery === 'pushed' || delivery === 'pr_open';

/** Work that one agent pushed, and that another was later seen to take further. */
function isOvertaken(part: Part, own: Listing, listings: Listing[]): boolean {
  const isSameWork = ({ branch, pr }: Part): boolean =>
    (branch !== undefined && branch === part.branch) || (pr !== undefined && pr === part.pr);
  const isFurther = (other: Part): boolean => other.delivery !== 'unknown' && rankOf(other) > rankOf(part);
  return (
    isShared(part) &&
    listings.some(
      ({ parts, partsAt }) => partsAt >= own.partsAt && parts.some((other) => isSameWork(other) && isFurther(other)),
    )
  );
}

/** That of the least advanced part. A part that is unknown may be behind any other but an uncommitted one. */
function deliveryOf(parts: Part[]): Delivery {
  const least = DELIVERIES.find((delivery) => parts.some((part) => part.delivery === delivery)) ?? 'none';
  return least !== 'uncommitted' && parts.some(({ delivery }) => delivery === 'unknown') ? 'unknown' : least;
}

const urgencyOf = ({ state, handedOver }: Listing): number =>
  state === 'running' ? 2 : state === 'queued' ? 1 : handedOver ? -1 : 0;

/** An item runs while anyone is on it, and waits while anyone has it queued. Otherwise the newest report stands. */
export function sumListings(given: AgentListing[]): TeamItem | undefined {
  const listings = given.toSorted(
    (one, other) =>
      urgencyOf(other) - urgencyOf(one) || other.stateAt - one.stateAt || other.statePosition - one.statePosition,
  );
  const [first] = listings;
  if (!first) return undefined;
  const standing = listings.flatMap((own) => own.parts.filter((part) => !isOvertaken(part, own, listings)));
  // An attempt that left nothing behind does not hold back one that did.
  const existing = standing.filter(({ vanished }) => !vanished);
  const parts = existing.length > 0 ? existing : standing;
  const delivering = listings.filter((each) => each.parts.length > 0);
  const newest = delivering.toSorted((one, other) => other.partsPosition - one.partsPosition)[0] ?? first;
  return {
    id: first.id,
    key: first.key,
    repo: first.repo,
    position: listings.reduce((last, { position }) => Math.max(last, position), 0),
    state: first.state,
    statePosition: first.statePosition,
    delivery: deliveryOf(parts),
    vanished: parts.some(({ vanished }) => vanished),
    deliveryPosition: newest.partsPosition,
    deliveryAt: newest.partsAt,
    unlanded: first.state !== 'running' && parts.some(isUnderway),
    listings,
  };
}

/** `shop` and `Acme/Shop` both mean acme/shop. */
export function isRepoNamed(repo: string | undefined, wanted: string): boolean {
  const [whole, name] = [repo?.toLowerCase(), wanted.toLowerCase()];
  return whole !== undefined && (whole === name || whole.endsWith(`/${name}`));
}

const ISSUE_NUMBER = /\/(?:issues|pull|merge_requests)\/(\d+)/;

/** A key as people type it: `12`, `#12`, `acme/shop#12`, `shop#12`, an issue's URL or `eng-7`. */
export function readTypedKey(typed: string): { keys: string[]; repo?: string } {
  const text = typed.trim();
  const linked = namedRepo({ key: '', url: text });
  if (linked) return { keys: [`#${ISSUE_NUMBER.exec(text)?.[1]}`, text.toLowerCase()], repo: linked };
  const [, repo, number] = /^(?:([^\s#]+)#|#)?(\d+)$/.exec(text) ?? [];
  return number ? { keys: [`#${number}`, number, text.toLowerCase()], repo } : { keys: [bareKey(text).toLowerCase()] };
}
