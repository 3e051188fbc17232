import { useInfiniteQuery, useQuery } from '@tanstack/react-query';
import { Search } from 'lucide-react';
import { memo, type ReactNode, useState } from 'react';
import type { HistoryEntry, HistoryReply } from '#replies';
import { readView, useView } from '../server/views.ts';
import { Card } from '../show/card.tsx';
import { LongText } from '../show/long-text.tsx';
import { Notice } from '../show/notice.tsx';
import { localTime } from '../show/times.tsx';
import { useRested } from '../show/use-rested.ts';

const Entry = memo(function Entry({ entry }: { entry: HistoryEntry }): ReactNode {
  const { position, at, type, runId, summary, text, cut } = entry;
  const whole = useQuery({
    queryKey: ['entry', position],
    queryFn: () => readView('entry', { position }),
    enabled: false,
  });
  return (
    <li>
      <time className="small muted" dateTime={new Date(at).toISOString()}>
        {localTime(at)}
      </time>
      <div>
        <p className="prose" title={[type, runId].filter(Boolean).join(' in run ')}>
          <b>{summary}</b>
        </p>
        {text && <LongText text={whole.data?.text ?? text} onOpen={cut && whole.refetch} />}
        {whole.error && <Notice tone="red">{whole.error.message}</Notice>}
      </div>
    </li>
  );
});

const newestFirst = (page: HistoryReply | undefined): HistoryEntry[] => Object.values(page?.entries ?? {}).reverse();

interface Props {
  instanceId: string;
  upTo?: number;
}

/** The newest entries stay live. Asking for earlier ones pins where the live part begins, so that no gap opens. */
function Entries({ instanceId, upTo, query }: Props & { query?: string }): ReactNode {
  const [from, setFrom] = useState<number>();
  const newest = useView('history', { instanceId, query, from, before: upTo && upTo + 1 }, upTo?.toString());
  const before = from === undefined || newest.standsIn ? undefined : newest.data?.nextBefore;
  const earlier = useInfiniteQuery({
    queryKey: ['earlier', instanceId, query, before],
    queryFn: ({ pageParam, signal }) => readView('history', { instanceId, query, before: pageParam }, signal),
    initialPageParam: before,
    getNextPageParam: ({ nextBefore }) => nextBefore,
    enabled: before !== undefined,
  });
  const pages = [newest.data, ...(earlier.data?.pages ?? [])];
  const entries = pages.flatMap(newestFirst);
  const next = pages.at(-1)?.nextBefore;
  const error = earlier.error ?? (newest.data ? undefined : newest.error);
  return (
    <>
      {error && <Notice tone="red">{error.message}</Notice>}
      {newest.data && entries.length === 0 && (
        <p className="muted">{next ? 'Nothing found in the newer part of the history.' : 'Nothing found.'}</p>
      )}
      <ol className="entries history">
        {entries.map((entry) => (
          <Entry key={entry.position} entry={entry} />
        ))}
      </ol>
      {next && (
        <button
          type="button"
          disabled={earlier.isFetching || newest.standsIn}
          onClick={() => (from === undefined ? setFrom(next) : earlier.fetchNextPage())}
        >
          Show earlier
        </button>
      )}
    </>
  );
}

export function History({ instanceId, upTo }: Props): ReactNode {
  const [words, setWords] = useState('');
  const query = useRested(words.trim()) || undefined;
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
      <Entries key={`${upTo} ${query}`} instanceId={instanceId} upTo={upTo} query={query} />
    </Card>
  );
}
