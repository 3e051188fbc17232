import type { ReactNode } from 'react';

interface Props<Value> {
  label: string;
  options: readonly (readonly [name: string, value: Value])[];
  value: Value;
  onChoose(value: Value): void;
}

export function Choice<Value>({ label, options, value, onChoose }: Props<Value>): ReactNode {
  return (
    <fieldset className="choice" aria-label={label}>
      {options.map(([name, each]) => (
        <button key={name} type="button" aria-pressed={each === value} onClick={() => onChoose(each)}>
          {name}
        </button>
      ))}
    </fieldset>
  );
}
