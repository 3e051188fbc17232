import type { ReactNode } from 'react';
import type { Cost } from '#replies';
import { dollars } from './amounts.ts';

/** An estimate is marked ≈, and a sum that lacks some tokens' price +. With no cost known there is no figure. */
export function costInFigures({ costUsd, costEstimated, costIncomplete }: Cost): string | undefined {
  return costUsd === undefined
    ? undefined
    : `${costEstimated ? '≈' : ''}${dollars(costUsd)}${costIncomplete ? '+' : ''}`;
}

export function costCaveat({ costEstimated, costIncomplete }: Cost): string {
  return [costEstimated && 'Estimated from list prices.', costIncomplete && 'Some tokens have no price.']
    .filter(Boolean)
    .join(' ');
}

export function Spent({ cost = {} }: { cost?: Cost }): ReactNode {
  return <span title={costCaveat(cost) || undefined}>{costInFigures(cost)}</span>;
}
