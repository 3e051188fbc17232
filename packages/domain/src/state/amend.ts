/**
 * `{ ...value, ...changes }`, for what a fold copies at every event. On Node 20 such a spread gives each copy a hidden
 * class of its own, which doubles the cost of a fold and fills the old heap. A spread that comes last is spared.
 */
export const amend = <Value extends object>(value: Value, ...changes: NoInfer<Partial<Value>>[]): Value =>
  Object.assign({}, value, ...changes);
