import type { StatusEntry } from '@muster/payload';
import { Square } from 'lucide-react';
import { type FormEvent, type KeyboardEvent, type ReactNode, useRef, useState } from 'react';
import { useKeys } from '../frame/use-keys.ts';
import { Card } from '../show/card.tsx';
import { Choice } from '../show/choice.tsx';
import { Outcome, useOrder } from './use-order.tsx';

const KINDS = [
  ['Message', false],
  ['Delegate', true],
] as const;

const STOP_STATES: Record<string, string> = {
  requested: 'Stop requested. The run counts as stopped once the agent ends it.',
  already_requested: 'A stop was requested already.',
  cancelled: 'The queued goal was cancelled.',
  nothing_running: 'Nothing was running.',
};

const newKey = (): string => `board-${crypto.getRandomValues(new BigUint64Array(1))}`;

function submitOnChord({ key, ctrlKey, metaKey, currentTarget }: KeyboardEvent<HTMLTextAreaElement>): void {
  if (key === 'Enter' && (ctrlKey || metaKey)) currentTarget.form?.requestSubmit();
  if (key === 'Escape') currentTarget.blur();
}

export function Orders({ agent, enabled }: { agent: StatusEntry; enabled: boolean }): ReactNode {
  const [delegating, setDelegating] = useState(false);
  const order = useOrder<{ runId?: string }>(agent, delegating ? 'delegate_goal' : 'orchestration_send_prompt');
  const text = useRef<HTMLTextAreaElement>(null);
  // Sending one draft again, after a reply that was lost, gives one order.
  const draftKey = useRef(newKey());
  useKeys({ a: () => text.current?.focus() });

  function send(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = event.currentTarget;
    const field = (name: string): string => `${new FormData(form).get(name) ?? ''}`.trim();
    const workItem = field('item') ? { key: field('item') } : undefined;
    const args = delegating ? { objective: field('text'), workItem } : { prompt: field('text') };
    order.mutate({ ...args, idempotencyKey: `${draftKey.current}-${delegating}` }, { onSuccess: () => form.reset() });
  }

  const asked = agent.activity === 'needs_input';
  const question = agent.question && (
    <blockquote className="prose" data-tone="amber" dir="auto">
      {agent.question}
    </blockquote>
  );
  if (!enabled) return question && <Card title="It asked">{question}</Card>;
  const [label, verb] = delegating
    ? ['Objective', 'Delegate goal']
    : asked
      ? ['Your answer', 'Send answer']
      : ['Your message', 'Send message'];
  return (
    <Card
      title={asked ? 'It needs you' : 'Give an order'}
      aside={<Choice label="Kind of order" options={KINDS} value={delegating} onChoose={setDelegating} />}
    >
      {question}
      {agent.reason === 'permission' && (
        <p className="small muted">Permission is granted in the agent's own client, not here. {agent.note}</p>
      )}
      <form
        className="order"
        onSubmit={send}
        onChange={() => {
          draftKey.current = newKey();
        }}
      >
        <label>
          {label}
          <textarea ref={text} name="text" rows={3} required onKeyDown={submitOnChord} />
        </label>
        {delegating && (
          <label>
            Work item, if any
            <input name="item" placeholder="#218" autoComplete="off" />
          </label>
        )}
        <button type="submit" className="primary" disabled={order.isPending}>
          {verb}
        </button>
      </form>
      <Outcome order={order}>{({ runId }) => (runId ? `Queued as run ${runId}.` : 'Queued for the agent.')}</Outcome>
    </Card>
  );
}

/** The run is fixed at the first click, so the confirmation cannot stop one that began meanwhile. */
export function StopButton({ agent }: { agent: StatusEntry }): ReactNode {
  const stop = useOrder<{ state: string }>(agent, 'stop_work');
  const [target, setTarget] = useState<{ runId?: string }>();
  const openRun = agent.runs?.find((run) => !run.outcome);
  const stoppable = openRun ? !agent.stopRequestedAt : agent.reason === 'queued' || agent.reason === 'not_picked_up';
  function confirm(): void {
    stop.mutate({ ...target });
    setTarget(undefined);
  }
  return (
    <div className="stop">
      <Outcome order={stop}>{({ state }) => STOP_STATES[state] ?? state}</Outcome>
      {stoppable && (
        <button
          type="button"
          className={target && 'danger'}
          onClick={target ? confirm : () => setTarget({ runId: openRun?.runId })}
        >
          <Square />
          {target ? 'Yes, stop it' : 'Stop'}
        </button>
      )}
      {stoppable && target && (
        <button type="button" onClick={() => setTarget(undefined)}>
          Keep going
        </button>
      )}
    </div>
  );
}
