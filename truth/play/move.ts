import type { Chance } from '../../faults/chance.ts';
import type { Day } from './day.ts';

/** A kind of step. A step is written as words: who, the move's name, and its arguments. */
export interface Move {
  /** How often it is tried, against the others. */
  weight: number;
  /** It makes calls overlap, or leaves one without an end, so calm days do without it. */
  overlaps?: boolean;
  /** Who might make it now, and with which arguments. */
  propose(day: Day, chance: Chance): [who: string, ...args: string[]] | undefined;
  /** False, with nothing done, where the step cannot happen now. So any part of a day can be played by itself. */
  play(day: Day, who: string, args: string[]): Promise<boolean> | boolean;
}

export const FILES = ['cart.js', 'price.js', 'tax.js', 'coupon.js', 'refund.js', 'basket.js', 'stock.js'];

export const oneOf = <Item>(chance: Chance, items: readonly Item[]): Item | undefined =>
  items.length > 0 ? chance.pick(items) : undefined;
