/** A ref that git's own report of a push names as updated. */
export interface RefUpdate {
  /** The remote's address, which git prints without its user and password. */
  address: string;
  ref: string;
  forced: boolean;
  deleted: boolean;
  tag: boolean;
}

/** Bounds the work on a report of thousands of tags. */
const MOST_UPDATES = 500;

/** A fetch reports in the same form, under "From". */
const REPORT_LINE =
  /^(?:To (?:\w+:\/\/)?(?<to>\S.*)|From \S| (?<flag>[ +*-]) (?<how>\w+\.\.\.?\w+|\[(?:new \w+|deleted)\]) +(?:\S+ -> )?(?<ref>\S+))/gm;

export function reportedUpdates(output = ''): RefUpdate[] {
  const updates: RefUpdate[] = [];
  let address: string | undefined;
  for (const { groups: { to, flag, how, ref } = {} } of output.matchAll(REPORT_LINE)) {
    if (ref === undefined) address = to;
    else if (address)
      updates.push({ address, ref, forced: flag === '+', deleted: flag === '-', tag: how === '[new tag]' });
    if (updates.length === MOST_UPDATES) break;
  }
  return updates;
}
