import { Keyboard } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { useKeys } from '../place/use-keys.ts';

const SHORTCUTS = [
  ['j k', 'Next and previous row'],
  ['Enter', 'Open it'],
  ['/', 'Search'],
  ['t', 'List or tree'],
  ['a', 'Answer the agent, or add a goal'],
  ['f', 'The fleet'],
  ['w', 'Work'],
  ['d', 'The digest'],
  ['Esc', 'Up one page'],
  ['l', 'What the Lead sees'],
  ['[ ]', 'Back and forward in time'],
  ['n', 'Now'],
] as const;

export function Shortcuts(): ReactNode {
  const panel = useRef<HTMLElement>(null);
  useKeys({ '?': () => panel.current?.showPopover() });
  return (
    <>
      <button
        type="button"
        className="icon keys"
        popoverTarget="shortcuts"
        aria-label="Keyboard shortcuts"
        title="Keyboard shortcuts (?)"
      >
        <Keyboard />
      </button>
      <section id="shortcuts" popover="auto" ref={panel} className="card" aria-label="Keyboard shortcuts">
        <h2>Keyboard</h2>
        <dl className="facts">
          {SHORTCUTS.map(([keys, meaning]) => (
            <div key={keys}>
              <dt>{meaning}</dt>
              <dd>
                {keys.split(' ').map((key) => (
                  <kbd key={key}>{key}</kbd>
                ))}
              </dd>
            </div>
          ))}
        </dl>
      </section>
    </>
  );
}
