import { useState } from 'react';

/** An order as it is being typed. `key` changes with it, so sending one draft again gives one order. */
export interface Draft {
  key: string;
  text: string;
  item: string;
  delegating: boolean;
}

const BLANK: Draft = { key: '', text: '', item: '', delegating: false };

/** Kept by the tab, so that it outlasts a look at the past, another page and a reload. */
export function useDraft(instanceId: string): [Draft, (change: (draft: Draft) => Partial<Draft>) => void] {
  const slot = `muster.draft ${instanceId}`;
  const stored = (): Draft => JSON.parse(sessionStorage.getItem(slot) ?? 'null') ?? BLANK;
  const [draft, setDraft] = useState(stored);
  function edit(change: (draft: Draft) => Partial<Draft>): void {
    const next = { ...stored(), ...change(stored()), key: `board-${crypto.getRandomValues(new BigUint64Array(1))}` };
    sessionStorage.setItem(slot, JSON.stringify(next));
    setDraft(next);
  }
  return [draft, edit];
}

/** What is left of a draft once `sent` has gone: whatever was typed while it was on its way. */
export function remainderOf(draft: Draft, sent: Draft): Draft {
  if (draft.key === sent.key) return BLANK;
  return draft.text.startsWith(sent.text) ? { ...draft, text: draft.text.slice(sent.text.length).trimStart() } : draft;
}
