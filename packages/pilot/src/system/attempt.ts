/** For what may fail at no cost but its own result, such as a record on a full disk. */
export function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
