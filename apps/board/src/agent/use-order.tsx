import type { StatusEntry, Warning } from '@muster/payload';
import { type UseMutationResult, useMutation } from '@tanstack/react-query';
import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import { queryClient } from '../server/queries.ts';
import { request } from '../server/request.ts';
import { Notice } from '../show/notice.tsx';

type Tool = 'orchestration_send_prompt' | 'delegate_goal' | 'stop_work' | 'acknowledge_acts';
export type Order<Result> = UseMutationResult<Result & { warnings?: Warning[] }, Error, object>;

/** Calls a tool on this agent, as its supervisor. */
export function useOrder<Result>({ instanceId, supervisorId }: StatusEntry, tool: Tool): Order<Result> {
  return useMutation({
    async mutationFn(args) {
      const { success, content } = await request<{ success: boolean; content: string }>(
        `instances/${encodeURIComponent(supervisorId ?? '')}/tools/${tool}`,
        { method: 'POST', body: { ...args, instanceId } },
      );
      const result = JSON.parse(content);
      if (!success) throw new Error(result.message);
      return result;
    },
    onSuccess: () => void queryClient.invalidateQueries(),
  });
}

export function Outcome<Result>({
  order,
  children,
}: {
  order: Order<Result>;
  children(result: Result): string;
}): ReactNode {
  const { error, data } = order;
  if (error) return <Notice tone="red">{error.message}</Notice>;
  if (!data) return null;
  const warnings = data.warnings?.map(({ message }) => message) ?? [];
  return (
    <Notice tone={warnings.length > 0 ? 'amber' : 'green'} icon={warnings.length > 0 ? undefined : <Check />}>
      {[children(data), ...warnings].join(' ')}
    </Notice>
  );
}
