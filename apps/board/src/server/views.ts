import { QueryClient, useQuery } from '@tanstack/react-query';
import { useCallback, useState, useSyncExternalStore } from 'react';
import type { ViewName, Views } from '#replies';
import { request, type ServerError } from './request.ts';
import { follow, heldOf } from './stream.ts';

const REPLAY_PATIENCE_MS = 120_000;
const RETRY_MS = 5000;

export const queryClient = new QueryClient({
  defaultOptions: {
    // A laptop with no network still reaches localhost.
    queries: {
      retry: false,
      networkMode: 'always',
      gcTime: 30_000,
      staleTime: Infinity,
      refetchOnWindowFocus: false,
      refetchInterval: ({ state: { error } }) => error !== null && !(error as ServerError).final && RETRY_MS,
    },
    mutations: { networkMode: 'always' },
  },
});

export interface Viewed<Reply> {
  data?: Reply;
  error?: ServerError;
  /** `data` answers an earlier question, and stands in until the answer to this one comes. */
  standsIn: boolean;
}

export function readView<Name extends ViewName>(
  name: Name,
  query: Views[Name]['query'] & { asOf?: string },
  signal?: AbortSignal,
): Promise<Views[Name]['reply']> {
  return request(`board/${name}`, { query, signal, patienceMs: REPLAY_PATIENCE_MS });
}

/** A view of the server: live, or with `asOf` at that moment of the past. With no `query`, nothing is asked. */
export function useView<Name extends ViewName>(
  name: Name,
  query: Views[Name]['query'] | undefined,
  asOf?: string,
): Viewed<Views[Name]['reply']> {
  type Reply = Views[Name]['reply'];
  const past = asOf !== undefined;
  const key = query && !past ? JSON.stringify({ name, query }) : '';
  const live = useSyncExternalStore(
    useCallback((changed) => (key ? follow(key, changed) : () => {}), [key]),
    () => heldOf(key),
  );
  const replayed = useQuery<Reply, ServerError>({
    queryKey: [name, query, asOf],
    queryFn: ({ signal }) => readView(name, { ...(query as Views[Name]['query']), asOf }, signal),
    enabled: past && query !== undefined,
  });
  const data = past ? replayed.data : (live?.data as Reply | undefined);
  const error = (past ? replayed.error : live?.error) ?? undefined;

  const [last, setLast] = useState({ data, past });
  if (data !== last.data && (data || !query)) setLast({ data, past });
  // The past never stands in for the present.
  const standsIn = Boolean(query && !data && !error && last.data && (past || !last.past));
  return { data: standsIn ? last.data : data, error, standsIn };
}

export function useWorkspaceName(): string | undefined {
  return useQuery({ queryKey: ['whoami'], queryFn: () => request<{ workspace: string }>('whoami') }).data?.workspace;
}
