import type { ReactNode } from 'react';
import { type Share, Shares } from './shares.tsx';

interface Props {
  tiles: (Share & { value: string })[];
  chosen?: string;
  onChoose(value: string | undefined): void;
}

/** Counts that filter the list below them, under a bar of their proportions. */
export function Tiles({ tiles, chosen, onChoose }: Props): ReactNode {
  return (
    <>
      <Shares shares={tiles} />
      <div className="tiles">
        {tiles.map(({ value, name, tone, amount }) => (
          <button
            key={value}
            type="button"
            className="tile"
            data-tone={tone}
            data-none={amount === 0}
            aria-pressed={chosen === value}
            onClick={() => onChoose(chosen === value ? undefined : value)}
          >
            <span>
              <i className="dot" />
              {name}
            </span>{' '}
            <b>{amount.toLocaleString()}</b>
          </button>
        ))}
      </div>
    </>
  );
}
