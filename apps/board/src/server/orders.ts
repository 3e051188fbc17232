import { type UseMutationResult, useMutation } from '@tanstack/react-query';
import type { OwnerOrder } from '#replies';
import { request } from './request.ts';
import { reconnect } from './stream.ts';

/** A success gives nothing to show: what came of an order is in the server's state, which the stream brings. */
export function useOrder(): UseMutationResult<unknown, Error, OwnerOrder> {
  return useMutation({
    mutationFn: (body) => request('board/orders', { method: 'POST', body }),
    onSettled: () => reconnect(),
  });
}
