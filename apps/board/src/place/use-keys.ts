import { useEffect } from 'react';

/** Single-key shortcuts, which stand back while the owner types or a panel is open. */
export function useKeys(actions: Record<string, () => void>): void {
  useEffect(() => {
    function press(event: KeyboardEvent): void {
      // A slider takes no letters, only the arrows.
      const fields = event.key.startsWith('Arrow') ? 'input' : 'input:not([type=range])';
      const busy =
        (event.target as Element).closest(`${fields}, textarea, select`) ?? document.querySelector(':popover-open');
      const action = actions[event.key];
      if (!action || busy || event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
      event.preventDefault();
      action();
    }
    addEventListener('keydown', press);
    return () => removeEventListener('keydown', press);
  });
}
