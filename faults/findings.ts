/** What a run has counted, and what it has found wrong. */
export class Findings {
  readonly counts = new Map<string, number>();
  readonly violations: string[] = [];

  count(what: string, by = 1): void {
    this.counts.set(what, (this.counts.get(what) ?? 0) + by);
  }

  require(holds: boolean, violation: string): void {
    if (!holds) this.violations.push(violation);
  }
}
