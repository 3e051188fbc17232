import { fieldsOf, fragment } from '../replies/json.ts';
import type { ActView, StatusEntry } from '../replies/status.ts';

function weight({ irreversible, ok, violation, acknowledged }: ActView): number {
  return acknowledged ? 0 : Number(irreversible === true && ok !== false) * 2 || Number(violation === true);
}

function cut<Owner extends object, Item>(
  owner: Owner,
  name: Extract<keyof Owner, string>,
  list: Item[] | undefined,
  limit: number,
  order?: (one: Item, other: Item) => number,
): void {
  if (!list || list.length <= limit) return;
  const fields = owner as Record<string, unknown>;
  const kept = new Set((order ? list.toSorted(order) : list).slice(0, limit));
  fields[name] = list.filter((item) => kept.has(item));
  fields[`${name}Omitted`] = Number(fields[`${name}Omitted`] ?? 0) + list.length - limit;
}

/** Cuts the lists in a stored section to the caller's `limit`. Only such a call pays for parsing them. */
export function limitLists(section: string, limit: number): string {
  const fields = fieldsOf<Partial<StatusEntry>>(section);
  cut(fields, 'runs', fields.runs, limit);
  cut(fields, 'work', fields.work, limit);
  cut(fields, 'acts', fields.acts, limit, (one, other) => weight(other) - weight(one));
  if (fields.repo) cut(fields.repo, 'files', fields.repo.files, limit);
  return fragment<StatusEntry>(fields);
}
