import { Search } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { usePlace } from '../place/place.ts';
import { useKeys } from '../place/use-keys.ts';

interface Props {
  /** The part of the address that holds the words. */
  part: 'q' | 'find';
  label: string;
  placeholder: string;
}

export function SearchField({ part, label, placeholder }: Props): ReactNode {
  const { place, go, adjust } = usePlace();
  const field = useRef<HTMLInputElement>(null);
  useKeys({ '/': () => field.current?.select() });
  return (
    <label className="search">
      <Search />
      <input
        ref={field}
        type="search"
        aria-label={label}
        placeholder={placeholder}
        value={place[part] ?? ''}
        maxLength={200}
        // A search is one step for Back, however many keys it takes.
        onChange={(event) => (place[part] ? adjust : go)({ [part]: event.target.value })}
        onKeyDown={({ key, currentTarget }) => {
          if (key === 'Escape') currentTarget.blur();
          if (key === 'ArrowDown') document.querySelector<HTMLElement>('.agent-link, .item-link')?.focus();
        }}
      />
      <kbd aria-hidden>/</kbd>
    </label>
  );
}
