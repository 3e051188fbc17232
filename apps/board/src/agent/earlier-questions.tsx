import type { FormEvent, ReactNode } from 'react';
import type { AgentReply } from '#replies';
import { useDraft } from '../orders/draft.ts';
import { Failed } from '../orders/failed.tsx';
import { OrderText } from '../orders/order-text.tsx';
import { useOrder } from '../server/orders.ts';
import { uncounted } from '../show/amounts.ts';
import { Card } from '../show/card.tsx';

function Reply({ instanceId, runId }: { instanceId: string; runId: string }): ReactNode {
  const { draft, edit, clear } = useDraft(`${instanceId} ${runId}`, {});
  const order = useOrder();
  function send(event: FormEvent): void {
    event.preventDefault();
    const text = draft.text.trim();
    if (!text || order.isPending) return;
    order.mutate({ action: 'prompt', instanceId, runId, key: draft.key, text }, { onSuccess: () => clear(draft) });
  }
  return (
    <form className="order" onSubmit={send}>
      <OrderText label={`Answer to run ${runId}`} text={draft.text} onEdit={(text) => edit(() => ({ text }))} />
      <div className="buttons">
        <button
          type="button"
          disabled={order.isPending}
          onClick={() => order.mutate({ action: 'stop', instanceId, runId })}
        >
          Drop the question
        </button>
        <button type="submit" className="primary" disabled={order.isPending}>
          Send
        </button>
      </div>
      <Failed order={order} about={draft.key} />
    </form>
  );
}

export function EarlierQuestions({ page, enabled }: { page: AgentReply; enabled: boolean }): ReactNode {
  if (page.earlierQuestions.length === 0) return null;
  return (
    <Card title="Earlier questions">
      {page.earlierQuestions.map(({ runId, text }) => (
        <div key={runId} className="order">
          <blockquote className="prose" data-tone="amber" dir="auto">
            {uncounted(text) || 'It did not say what it asks.'}
          </blockquote>
          {enabled && <Reply instanceId={page.agent.instanceId} runId={runId} />}
        </div>
      ))}
    </Card>
  );
}
