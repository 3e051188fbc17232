import type { ReactNode } from 'react';
import type { Tone } from './activity.tsx';

export interface Share {
  name: string;
  amount: number;
  /** With none, the share is left empty. */
  tone?: Tone;
}

/** A bar parted in proportion. The figures stand in words beside it, so a screen reader skips it. */
export function Shares({ shares }: { shares: Share[] }): ReactNode {
  return (
    <div className="shares" aria-hidden>
      {shares
        .filter(({ amount }) => amount > 0)
        .map(({ name, amount, tone }) => (
          <i key={name} data-tone={tone} style={{ flexGrow: amount }} title={`${name}: ${amount.toLocaleString()}`} />
        ))}
    </div>
  );
}
