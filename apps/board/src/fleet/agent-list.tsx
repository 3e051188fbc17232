import { defaultRangeExtractor, useWindowVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useCallback, useEffect, useState } from 'react';
import { flushSync } from 'react-dom';
import { useKeys } from '../frame/use-keys.ts';
import { AgentRow } from './agent-row.tsx';
import type { Row } from './arrange.ts';

const ROW_HEIGHT = 62;

/** The agent whose page was last opened from the list, where the owner takes up again on coming back. */
let departedFrom: string | undefined;

function depart(instanceId: string): void {
  departedFrom = instanceId;
}

interface Props {
  rows: Row[];
  folded: ReadonlySet<string>;
  onToggle(instanceId: string): void;
}

/** Only the rows near the window are in the page, and the one that has the keyboard. */
export function AgentList({ rows, folded, onToggle }: Props): ReactNode {
  const [list, setList] = useState<HTMLElement | null>(null);
  const [focusedId, setFocusedId] = useState(departedFrom);
  const focused = rows.findIndex(({ agent }) => agent.instanceId === focusedId);
  const listTop = list ? list.getBoundingClientRect().top + scrollY : 0;
  const virtual = useWindowVirtualizer({
    count: rows.length,
    estimateSize: () => ROW_HEIGHT,
    // A new function here has every row measured again.
    getItemKey: useCallback((index: number) => rows[index]?.agent.instanceId ?? index, [rows]),
    rangeExtractor: (range) =>
      [...new Set([...defaultRangeExtractor(range), Math.max(0, focused)])].sort((one, other) => one - other),
    scrollMargin: Math.round(listTop),
    overscan: 8,
  });

  function reveal(index: number, block: ScrollLogicalPosition): void {
    const row = list?.querySelector(`[data-index="${index}"]`);
    row?.querySelector<HTMLElement>('.agent-link')?.focus({ preventScroll: true });
    row?.scrollIntoView({ block });
  }

  function step(by: number): void {
    const index = Math.max(0, Math.min(rows.length - 1, focused + by));
    flushSync(() => setFocusedId(rows[index]?.agent.instanceId));
    reveal(index, 'nearest');
  }

  useEffect(() => {
    if (!list) return;
    if (departedFrom !== undefined) reveal(focused, 'center');
    departedFrom = undefined;
  });
  useKeys({ j: () => step(1), k: () => step(-1), ArrowDown: () => step(1), ArrowUp: () => step(-1) });

  return (
    <section className="card agents" aria-label="Agents">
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
          const { instanceId } = row.agent;
          return (
            <li
              key={key}
              ref={virtual.measureElement}
              data-index={index}
              aria-posinset={index + 1}
              aria-setsize={rows.length}
              style={{ top: start - virtual.options.scrollMargin }}
              onFocus={() => setFocusedId(instanceId)}
            >
              {row.heading && <h2 className="group">{row.heading}</h2>}
              <AgentRow row={row} folded={folded.has(instanceId)} onToggle={onToggle} onOpen={depart} />
            </li>
          );
        })}
      </ul>
    </section>
  );
}
