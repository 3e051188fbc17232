import { keepPreviousData, QueryClient, type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { AgentReply, FleetReply, LeadReply } from '#replies';
import { request } from './request.ts';

const LEAST_PAUSE_MS = 1000;
const MOST_PAUSE_MS = 5000;
/** The pause between polls, in multiples of what the last one took, so that an open board never crowds a server. */
const PAUSE_FACTOR = 10;
const HIDDEN_PAUSE_MS = 15_000;
const REPLAY_PATIENCE_MS = 120_000;

export const queryClient = new QueryClient({
  defaultOptions: {
    // A laptop with no network still reaches localhost.
    queries: { retry: false, networkMode: 'always', gcTime: 30_000 },
    mutations: { networkMode: 'always' },
  },
});

const lastTookMs = new Map<string, number>();

/** Polls the present, or reads one moment of the past. */
function useReading<Reply>(
  route: string,
  query: { asOf?: string; instanceId?: string; maxBytes?: number },
  leastPauseMs = LEAST_PAUSE_MS,
): UseQueryResult<Reply> {
  const past = query.asOf !== undefined;
  const pause = (): number =>
    document.hidden
      ? HIDDEN_PAUSE_MS
      : Math.max(leastPauseMs, Math.min(MOST_PAUSE_MS, PAUSE_FACTOR * (lastTookMs.get(route) ?? 0)));
  return useQuery({
    queryKey: [route, query],
    async queryFn({ signal }) {
      const began = performance.now();
      const reply = await request<Reply>(route, { query, signal, patienceMs: past ? REPLAY_PATIENCE_MS : undefined });
      if (!past) lastTookMs.set(route, performance.now() - began);
      return reply;
    },
    placeholderData: keepPreviousData,
    // Comparing a thousand entries costs more than drawing the twenty in view.
    structuralSharing: false,
    staleTime: past ? Infinity : 0,
    refetchInterval: ({ state }) => (past && !state.error ? false : pause()),
    refetchIntervalInBackground: true,
  });
}

export const useFleet = (asOf?: string): UseQueryResult<FleetReply> => useReading('board/fleet', { asOf });

export const useAgent = (instanceId: string, asOf?: string): UseQueryResult<AgentReply> =>
  useReading('board/agent', { instanceId, asOf });

export const useLeadView = (instanceId: string, asOf?: string, maxBytes?: number): UseQueryResult<LeadReply> =>
  useReading('board/lead', { instanceId, asOf, maxBytes }, MOST_PAUSE_MS);

export function useWorkspaceName(): string | undefined {
  return useQuery({ queryKey: ['whoami'], queryFn: () => request<{ workspace: string }>('whoami') }).data?.workspace;
}
