import { navigate, useSearch } from 'wouter/use-browser-location';

/** Where the owner is. It all lives in the address, so Back, reload and a bookmark keep it. */
export type Place = Partial<Record<Subject | FleetPart | 'at' | 'find' | 'stage' | 'since' | 'team', string>>;

type Subject = 'page' | 'agent' | 'lead' | 'item' | 'repo';
type FleetPart = 'q' | 'activity' | 'has' | 'view' | 'folded';

export interface Navigation {
  place: Place;
  /** The address of this place with some parts changed. */
  linkTo(change: Place): string;
  go(change: Place): void;
  /** Like `go`, with no new step for Back. */
  adjust(change: Place): void;
}

export const FLEET: Place = { page: undefined, agent: undefined, lead: undefined, item: undefined, repo: undefined };
export const WORK: Place = { ...FLEET, page: 'work' };
/** These two show only the present. */
export const DIGEST: Place = { ...FLEET, page: 'digest', at: undefined };
export const RULES: Place = { ...FLEET, page: 'rules', at: undefined };

export const itemPlace = ({ key, repo }: { key: string; repo?: string }): Place => ({ ...FLEET, item: key, repo });

export type Page = 'fleet' | 'agent' | 'work' | 'item' | 'digest' | 'rules' | 'lead';

export function pageOf({ page, agent, lead, item, at }: Place): Page {
  if (agent) return 'agent';
  if (lead) return 'lead';
  if (item) return 'item';
  return page === 'work' || (!at && (page === 'digest' || page === 'rules')) ? page : 'fleet';
}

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
