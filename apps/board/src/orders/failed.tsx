import type { UseMutationResult } from '@tanstack/react-query';
import { type ReactNode, useEffect } from 'react';
import type { OwnerOrder } from '#replies';
import { Notice } from '../show/notice.tsx';

const bringIntoView = (element: HTMLElement | null): void => void element?.scrollIntoView({ block: 'nearest' });

interface Props {
  order: UseMutationResult<unknown, Error, OwnerOrder>;
  /** What the order was about. When the server's state moves on from that, the failure no longer applies. */
  about: unknown;
}

export function Failed({ order: { error, reset }, about }: Props): ReactNode {
  useEffect(() => void (error && reset()), [about]);
  return (
    error && (
      <div ref={bringIntoView}>
        <Notice tone="red">{error.message}</Notice>
      </div>
    )
  );
}
