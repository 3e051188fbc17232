import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import { Search } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { HistoryReply } from '#replies';
import { request } from '../server/request.ts';
import { Card } from '../show/card.tsx';
import { Notice } from '../show/notice.tsx';
import { localTime } from '../show/times.tsx';

const POLL_MS = 3000;

const SHORT = /^(.{0,200}|(.{0,70}\n){1,2}.{0,70})$/;

function Text({ children }: { children: string }): ReactNode {
  const [whole, setWhole] = useState(SHORT.test(children));
  return (
    <div>
      <p className={whole ? 'prose' : 'prose clamped'} dir="auto">
        {children}
      </p>
      {!whole && (
        <button type="button" className="more small" onClick={() => setWhole(true)}>
          More
        </button>
      )}
    </div>
  );
}

export function History({ instanceId, upTo }: { instanceId: string; upTo?: number }): ReactNode {
  const [words, setWords] = useState('');
  const query = words.trim() || undefined;
  const history = useInfiniteQuery({
    queryKey: ['history', instanceId, upTo, query],
    queryFn: ({ pageParam: before, signal }) =>
      request<HistoryReply>('board/history', { query: { instanceId, query, before }, signal }),
    initialPageParam: upTo === undefined ? undefined : upTo + 1,
    getNextPageParam: ({ nextBefore }) => nextBefore,
    placeholderData: keepPreviousData,
    // It holds still for one who searches or reads further back.
    refetchInterval: ({ state }) => upTo === undefined && !query && (state.data?.pages.length ?? 1) === 1 && POLL_MS,
  });
  const entries = history.data?.pages.flatMap((page) => page.entries);
  const search = (
    <label className="search">
      <Search />
      <input
        type="search"
        aria-label="Search the history"
        placeholder="Search"
        maxLength={200}
        value={words}
        onChange={(event) => setWords(event.target.value)}
      />
    </label>
  );
  return (
    <Card title="History" aside={search}>
      {history.error && <Notice tone="red">{history.error.message}</Notice>}
      {entries?.length === 0 && <p className="muted">Nothing found.</p>}
      <ol className="entries history">
        {entries?.map(({ position, at, type, text }) => (
          <li key={position}>
            <time className="small muted" dateTime={at}>
              {localTime(at)}
            </time>
            <code className="small muted">{type}</code>
            <Text>{text}</Text>
          </li>
        ))}
      </ol>
      {history.hasNextPage && (
        <button type="button" disabled={history.isFetchingNextPage} onClick={() => history.fetchNextPage()}>
          Show earlier
        </button>
      )}
    </Card>
  );
}
