import { defaultRangeExtractor, useWindowVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useCallback, useEffect, useEffectEvent, useState } from 'react';
import { flushSync } from 'react-dom';
import { recalled, useRememberedSpot } from '../place/scroll.ts';
import { useKeys } from '../place/use-keys.ts';
import { AgentRow } from './agent-row.tsx';
import type { Row } from './arrange.ts';
import { useStillRows } from './use-still-rows.ts';

const ROW_HEIGHT = 62;
/** What the header and the time slider cover of the window. */
const COVERED = { top: 96, bottom: 64 };

/** The agent whose page was last opened from the list, where the owner takes up again on coming back. */
let departedFrom: number | undefined;

/** The `seq` of each row that is in full view. */
function rowsInView(): number[] {
  return [...document.querySelectorAll<HTMLElement>('[data-seq]')]
    .filter((row) => {
      const { top, bottom } = row.getBoundingClientRect();
      return top >= COVERED.top - 1 && bottom <= innerHeight - COVERED.bottom + 1;
    })
    .map(({ dataset }) => Number(dataset.seq));
}

/** Rows differ in height and change places, so the reader's spot is an agent and no distance. */
const topRow = (): number | undefined => (scrollY > 0 ? rowsInView()[0] : undefined);

/** Only the rows near the window are in the page, and the one that has the keyboard. */
export function AgentList({ rows: live, onToggle }: { rows: Row[]; onToggle?(seq: number): void }): ReactNode {
  const { rows, hold, release } = useStillRows(live);
  const [list, setList] = useState<HTMLElement | null>(null);
  const [focusedSeq, setFocusedSeq] = useState(departedFrom);
  const indexOf = (seq: number | undefined): number => rows.findIndex(({ agent }) => agent.seq === seq);
  const focused = indexOf(focusedSeq);
  const listTop = list ? list.getBoundingClientRect().top + scrollY : 0;
  const order = rows.map(({ agent }) => agent.seq).join();
  const virtual = useWindowVirtualizer({
    count: rows.length,
    estimateSize: () => ROW_HEIGHT,
    // A new function here has every row placed again.
    getItemKey: useCallback((index: number) => rows[index]?.agent.seq ?? index, [order]),
    rangeExtractor: (range) =>
      [...new Set([...defaultRangeExtractor(range), Math.max(0, focused)])].sort((one, other) => one - other),
    scrollMargin: Math.round(listTop),
    scrollPaddingStart: COVERED.top,
    overscan: 8,
  });

  function reveal(index: number, block: ScrollLogicalPosition): void {
    const row = list?.querySelector(`[data-index="${index}"]`);
    row?.querySelector<HTMLElement>('.agent-link')?.focus({ preventScroll: true });
    row?.scrollIntoView({ block });
  }

  /** Once the focused row has been scrolled away, the keys take up from what is in view. */
  function step(by: number): void {
    const inView = rowsInView();
    const lost = inView.length > 0 && !inView.some((seq) => seq === focusedSeq);
    const index = lost ? indexOf(inView.at(by > 0 ? 0 : -1)) : Math.max(0, Math.min(rows.length - 1, focused + by));
    flushSync(() => setFocusedSeq(rows[index]?.agent.seq));
    reveal(index, 'nearest');
  }

  const takeUp = useEffectEvent(() => {
    const top = indexOf(recalled<number>());
    if (focused >= 0) reveal(focused, 'center');
    else if (top >= 0) virtual.scrollToIndex(top, { align: 'start' });
    departedFrom = undefined;
  });
  useEffect(() => {
    if (list) takeUp();
  }, [list]);
  useRememberedSpot(topRow);
  useKeys({ j: () => step(1), k: () => step(-1), ArrowDown: () => step(1), ArrowUp: () => step(-1) });

  return (
    <section className="card agents" aria-label="Agents" onPointerMove={hold} onPointerLeave={release}>
      <div className="columns column-names" aria-hidden>
        <span>Agent</span>
        <span>Activity</span>
        <span>Work</span>
        <span>Files</span>
        <span>Acts</span>
        <span className="cost">Cost</span>
      </div>
      <ul ref={setList} style={{ height: virtual.getTotalSize() }}>
        {virtual.getVirtualItems().map(({ key, index, start }) => {
          const row = rows[index] as Row;
          const { seq } = row.agent;
          return (
            <li
              key={key}
              ref={virtual.measureElement}
              data-index={index}
              data-seq={seq}
              aria-posinset={index + 1}
              aria-setsize={rows.length}
              style={{ top: start - virtual.options.scrollMargin }}
              onFocus={() => setFocusedSeq(seq)}
            >
              {row.heading && <h2 className="group">{row.heading}</h2>}
              <AgentRow
                row={row}
                onToggle={onToggle}
                onOpen={() => {
                  departedFrom = seq;
                }}
              />
            </li>
          );
        })}
      </ul>
    </section>
  );
}
