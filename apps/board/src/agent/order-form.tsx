import { type FormEvent, type ReactNode, useRef } from 'react';
import type { AgentReply } from '#replies';
import { useDraft } from '../orders/draft.ts';
import { Failed } from '../orders/failed.tsx';
import { OrderText } from '../orders/order-text.tsx';
import { useKeys } from '../place/use-keys.ts';
import { useOrder } from '../server/orders.ts';
import { Card } from '../show/card.tsx';
import { Choice } from '../show/choice.tsx';

const KINDS = [
  ['Message', false],
  ['Delegate', true],
] as const;

export function OrderForm({ page, enabled }: { page: AgentReply; enabled: boolean }): ReactNode {
  const { agent, question } = page;
  const { instanceId } = agent;
  const { draft, edit, clear } = useDraft(instanceId, { item: '', delegating: false });
  const order = useOrder();
  const field = useRef<HTMLTextAreaElement>(null);
  const choose = (delegating: boolean): void => edit(() => ({ delegating }));
  useKeys({
    a() {
      if (draft.delegating) choose(false);
      field.current?.focus();
    },
  });

  const orders = Object.values(page.orders);
  const answered = orders.some(
    ({ answers, state }) => question && answers?.askedAt === question.askedAt && ['sent', 'received'].includes(state),
  );
  const asked = question !== undefined && !answered;

  async function send(event: FormEvent): Promise<void> {
    event.preventDefault();
    const { key, item, delegating } = draft;
    const text = draft.text.trim();
    if (!text || order.isPending) return;
    await order
      .mutateAsync(
        delegating
          ? { action: 'goal', instanceId, key, text, item: item.trim() || undefined }
          : { action: 'prompt', instanceId, key, text, askedAt: asked ? question.askedAt : undefined },
      )
      .then(
        () => clear(draft),
        // The draft stays, and the failure is shown below it.
        () => {},
      );
  }

  const words = question?.text ?? agent.question;
  const quotation = words && (
    <blockquote className="prose" data-tone={answered ? 'gray' : 'amber'} dir="auto">
      {words}
    </blockquote>
  );
  if (!enabled) return quotation && <Card title="It asked">{quotation}</Card>;
  const [label, verb] = draft.delegating
    ? ['Objective', 'Delegate goal']
    : asked
      ? ['Your answer', 'Send answer']
      : ['Your message', 'Send message'];
  const needed = asked || agent.reason === 'permission';
  return (
    <Card
      title={answered ? 'It has been answered' : needed ? 'It needs you' : 'Give an order'}
      aside={<Choice label="Kind of order" options={KINDS} value={draft.delegating} onChoose={choose} />}
    >
      {quotation}
      {agent.reason === 'permission' && (
        <p className="small muted">Permission is granted in the agent's own client, not here. {agent.note}</p>
      )}
      <form className="order" onSubmit={send}>
        <OrderText ref={field} label={label} text={draft.text} onEdit={(text) => edit(() => ({ text }))} />
        {draft.delegating && (
          <label>
            Work item, if any
            <input
              placeholder="#218"
              autoComplete="off"
              value={draft.item}
              onChange={({ target }) => edit(() => ({ item: target.value }))}
            />
          </label>
        )}
        <button type="submit" className="primary" disabled={order.isPending}>
          {verb}
        </button>
      </form>
      <Failed order={order} about={`${draft.key} ${orders.at(-1)?.orderId}`} />
    </Card>
  );
}
