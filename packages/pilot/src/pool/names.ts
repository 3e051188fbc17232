import type { Order } from '@muster/domain';
import { slugOf } from '../system/slug.ts';

const MOST_CHARS = 48;

/** Only a to z, digits and inner hyphens, so that it is safe as a folder, a branch and an argument. */
const slug = (text: string): string => slugOf(text.slice(0, 1000).normalize('NFKD').replace(/\p{M}/gu, '')) ?? '';

/** Without a key it begins with a word, since a number that opens a branch's name is read as an issue's. */
export function nameAfter({ workItem, objective, text }: Pick<Order, 'workItem' | 'objective' | 'text'>): string {
  const name = slug(`${slug(workItem?.key ?? '') || 'goal'} ${workItem?.title ?? objective ?? text ?? ''}`);
  return name.length <= MOST_CHARS ? name : name.slice(0, MOST_CHARS + 1).replace(/-[^-]*$|.$/, '');
}

export function firstFree(name: string, isTaken: (name: string) => boolean): string {
  let free = name;
  for (let number = 2; isTaken(free); number++) free = `${name}-${number}`;
  return free;
}
