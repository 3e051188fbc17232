import { type FormEvent, type ReactNode, useEffect, useRef } from 'react';
import { useDraft } from '../orders/draft.ts';
import { Failed } from '../orders/failed.tsx';
import { OrderText } from '../orders/order-text.tsx';
import { useOrder } from '../server/orders.ts';
import { Card } from '../show/card.tsx';

interface Props {
  repos: string[];
  /** The key of the item that the goal is for, where that is settled. */
  item?: string;
  onClose(): void;
}

export function GoalForm({ repos, item: fixed, onClose }: Props): ReactNode {
  const blank = {
    repo: repos.length === 1 ? (repos[0] as string) : '',
    item: fixed ?? '',
    after: '',
    afterLanded: false,
  };
  const { draft, edit, clear } = useDraft(fixed ? `backlog ${fixed} ${blank.repo}` : 'backlog', blank);
  const order = useOrder();
  const objective = useRef<HTMLTextAreaElement>(null);
  useEffect(() => objective.current?.focus(), []);

  function send(event: FormEvent): void {
    event.preventDefault();
    const text = draft.text.trim();
    if (!text || order.isPending) return;
    function onSuccess(): void {
      clear(draft);
      onClose();
    }
    order.mutate({ ...draft, action: 'queue', text, repo: draft.repo.trim() }, { onSuccess });
  }

  const field = (name: 'repo' | 'item' | 'after'): object => ({
    autoComplete: 'off',
    value: draft[name],
    onChange: ({ currentTarget: { value } }: FormEvent<HTMLInputElement>) => edit(() => ({ [name]: value })),
  });
  return (
    <Card title="A new goal">
      <form className="order" onSubmit={send}>
        <OrderText ref={objective} label="Objective" text={draft.text} onEdit={(text) => edit(() => ({ text }))} />
        <div className="fields">
          <label>
            Repository
            <input required pattern=".*\S.*" list="repos" placeholder="acme/shop" {...field('repo')} />
          </label>
          {!fixed && (
            <label>
              Work item, if any
              <input placeholder="#218" {...field('item')} />
            </label>
          )}
          <label>
            After these items
            <input placeholder="#204, #211" {...field('after')} />
          </label>
        </div>
        <datalist id="repos">
          {repos.map((repo) => (
            <option key={repo} value={repo} />
          ))}
        </datalist>
        {draft.after.trim() && (
          <label className="inline">
            <input
              type="checkbox"
              checked={draft.afterLanded}
              onChange={({ target }) => edit(() => ({ afterLanded: target.checked }))}
            />
            Wait until they have landed, and not only until they are reported done
          </label>
        )}
        <div className="buttons">
          <p className="small muted">
            The first free Pilot in that repository takes it.{' '}
            {!draft.item.trim() && 'With no work item, it leaves this page once it begins.'}
          </p>
          <button type="button" onClick={onClose}>
            Cancel
          </button>
          <button type="submit" className="primary" disabled={order.isPending}>
            Add to the backlog
          </button>
        </div>
      </form>
      <Failed order={order} about={draft.key} />
    </Card>
  );
}
