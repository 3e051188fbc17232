/** A field whose stored value is not what the log gives. `undefined` stands for absent. */
export interface Difference {
  instanceId: string;
  /** Such as `summary.core.open.runId`, `sections.work.brief.workItem.key` or `roster.name`. */
  field: string;
  live: unknown;
  replayed: unknown;
}

const isNested = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

/** The leaves at which two JSON values differ. The order of keys does not count. */
export function differences(instanceId: string, field: string, live: unknown, replayed: unknown): Difference[] {
  if (live === replayed) return [];
  if (!isNested(live) || !isNested(replayed) || Array.isArray(live) !== Array.isArray(replayed))
    return [{ instanceId, field, live, replayed }];
  return [...new Set([...Object.keys(replayed), ...Object.keys(live)])].flatMap((key) =>
    differences(instanceId, `${field}.${key}`, live[key], replayed[key]),
  );
}
