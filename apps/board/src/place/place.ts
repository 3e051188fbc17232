import { navigate, useSearch } from 'wouter/use-browser-location';

/** Where the owner is. It all lives in the address, so Back, reload and a bookmark keep it. */
export type Place = Partial<Record<'agent' | 'lead' | 'at' | 'q' | 'activity' | 'has' | 'view' | 'folded', string>>;

export interface Navigation {
  place: Place;
  /** The address of this place with some parts changed. */
  linkTo(change: Place): string;
  go(change: Place): void;
  /** Like `go`, with no new step for Back. */
  adjust(change: Place): void;
}

export const FLEET: Place = { agent: undefined, lead: undefined };

function addressOf(change: Place): string {
  const parts = Object.entries({ ...Object.fromEntries(new URLSearchParams(location.search)), ...change });
  const search = new URLSearchParams(parts.filter((part): part is [string, string] => Boolean(part[1])));
  return search.size > 0 ? `${location.pathname}?${search}` : location.pathname;
}

const go = (change: Place): void => navigate(addressOf(change));
const adjust = (change: Place): void => navigate(addressOf(change), { replace: true, state: history.state });

export function usePlace(): Navigation {
  return { place: Object.fromEntries(new URLSearchParams(useSearch())), linkTo: addressOf, go, adjust };
}
