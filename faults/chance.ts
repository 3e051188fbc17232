import { createHash } from 'node:crypto';

/** Choices that depend on the seed and the stream's name alone. */
export class Chance {
  private draws = 0;

  constructor(
    private readonly seed: number,
    private readonly stream: string,
  ) {}

  /** From `least` up to, and not including, `bound`. */
  between(least: number, bound: number): number {
    const drawn = createHash('sha256')
      .update(`${this.seed} ${this.stream} ${this.draws++}`)
      .digest()
      .readUInt32BE();
    return least + (drawn % (bound - least));
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.between(0, items.length)] as Item;
  }

  /** Every item once, in any order, and so again for ever. */
  *deal<Item>(items: readonly Item[]): Generator<Item, never> {
    for (;;) for (const left = [...items]; left.length > 0; ) yield* left.splice(this.between(0, left.length), 1);
  }
}
