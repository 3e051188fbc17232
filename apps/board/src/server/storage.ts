/** A browser tells only its other tabs of a change to `localStorage`. This tells the one that made it. */
export function announceChange(): void {
  dispatchEvent(new Event('storage'));
}

export function onStorageChange(changed: () => void): () => void {
  addEventListener('storage', changed);
  return () => removeEventListener('storage', changed);
}
