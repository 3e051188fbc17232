import type { KeyboardEvent, ReactNode, Ref } from 'react';

function submitOnChord({ key, ctrlKey, metaKey, currentTarget }: KeyboardEvent<HTMLTextAreaElement>): void {
  if (key === 'Enter' && (ctrlKey || metaKey)) currentTarget.form?.requestSubmit();
  if (key === 'Escape') currentTarget.blur();
}

interface Props {
  label: string;
  text: string;
  onEdit(text: string): void;
  ref?: Ref<HTMLTextAreaElement>;
}

export function OrderText({ label, text, onEdit, ref }: Props): ReactNode {
  return (
    <label>
      {label}
      <textarea
        ref={ref}
        rows={3}
        required
        value={text}
        onChange={({ target }) => onEdit(target.value)}
        onKeyDown={submitOnChord}
      />
    </label>
  );
}
