import { type ReactNode, useState } from 'react';

const SHORT = /^(.{0,120}|(.{0,50}\n){1,2}.{0,50})$/;

/** Three lines of a text, and the rest on request. */
export function LongText({ text, onOpen }: { text: string; onOpen?(): void }): ReactNode {
  const [opened, setOpened] = useState(false);
  const whole = opened || SHORT.test(text);
  function open(): void {
    setOpened(true);
    onOpen?.();
  }
  return (
    <>
      <p className={whole ? 'prose' : 'prose clamped'} dir="auto">
        {text}
      </p>
      {!whole && (
        <button type="button" className="more small" onClick={open}>
          More
        </button>
      )}
    </>
  );
}
