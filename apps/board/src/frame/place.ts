import { useSearchParams } from 'wouter';

/** Where the owner is. It all lives in the address, so Back, reload and a bookmark keep it. */
export type Place = Partial<Record<'agent' | 'lead' | 'at' | 'q' | 'activity' | 'has' | 'view', string>>;

export interface Navigation {
  place: Place;
  /** The address of this place with some parts changed. */
  linkTo(change: Place): string;
  go(change: Place): void;
  /** Like `go`, with no new step for Back. */
  adjust(change: Place): void;
}

export const FLEET: Place = { agent: undefined, lead: undefined };

function changed(search: URLSearchParams, change: Place): URLSearchParams {
  const parts = Object.entries({ ...Object.fromEntries(search), ...change });
  return new URLSearchParams(parts.filter((part): part is [string, string] => Boolean(part[1])));
}

export function usePlace(): Navigation {
  const [search, setSearch] = useSearchParams();
  const move = (change: Place, replace: boolean): void =>
    setSearch(changed(new URLSearchParams(location.search), change), { replace });
  return {
    place: Object.fromEntries(search),
    linkTo: (change) => `${location.pathname}?${changed(search, change)}`.replace(/\?$/, ''),
    go: (change) => move(change, false),
    adjust: (change) => move(change, true),
  };
}
