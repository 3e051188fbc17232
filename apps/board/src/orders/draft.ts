import { useState } from 'react';

/** An order as it is being typed. `key` changes with it, so sending one draft again gives one order. */
type Draft<Fields> = Fields & { key: string; text: string };

type Edit<Fields> = (change: (draft: Draft<Fields>) => Partial<Draft<Fields>>) => void;

interface Drafting<Fields> {
  draft: Draft<Fields>;
  edit: Edit<Fields>;
  /** Clears what was sent, and keeps whatever was typed while it was on its way. */
  clear(sent: Draft<Fields>): void;
}

/** Kept by the tab, so that it outlasts a look at the past, another page and a reload. */
export function useDraft<Fields extends object>(name: string, fields: Fields): Drafting<Fields> {
  const slot = `muster.draft ${name}`;
  const blank = { ...fields, key: '', text: '' };
  const stored = (): Draft<Fields> => JSON.parse(sessionStorage.getItem(slot) ?? 'null') ?? blank;
  const [draft, setDraft] = useState(stored);
  const edit: Edit<Fields> = (change) => {
    const next = { ...stored(), ...change(stored()), key: `board-${crypto.getRandomValues(new BigUint64Array(1))}` };
    sessionStorage.setItem(slot, JSON.stringify(next));
    setDraft(next);
  };
  const clear = (sent: Draft<Fields>): void =>
    edit((now) => {
      if (now.key === sent.key) return blank;
      return now.text.startsWith(sent.text) ? { ...now, text: now.text.slice(sent.text.length).trimStart() } : now;
    });
  return { draft, edit, clear };
}
