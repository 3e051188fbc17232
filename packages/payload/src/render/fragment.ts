/** Fields as they stand in the middle of a JSON object, with their leading comma, so that entries are joined, not serialised. */
export function fragment(fields: object): string {
  const json = JSON.stringify(fields);
  return json === '{}' ? '' : `,${json.slice(1, -1)}`;
}

export const fieldsOf = <Fields>(text: string): Fields => JSON.parse(`{${text.slice(1)}}`);

export function wholeSeconds(time: number): string;
export function wholeSeconds(time: number | undefined): string | undefined;
export function wholeSeconds(time: number | undefined): string | undefined {
  return time === undefined ? undefined : `${new Date(time).toISOString().slice(0, -5)}Z`;
}

/** A list and, counted against all that exist, what it leaves out. An empty list is left to its count. */
export function listFields<Item>(
  name: string,
  shown: Item[],
  total: number,
): Record<string, Item[] | number | undefined> {
  return shown.length === 0 ? {} : { [name]: shown, [`${name}Omitted`]: total - shown.length || undefined };
}

/** An object whose fields are all absent says nothing. */
export const unlessEmpty = <Value extends object>(value: Value | undefined): Value | undefined =>
  value && Object.values(value).some((field) => field !== undefined) ? value : undefined;
