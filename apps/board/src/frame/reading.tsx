import type { UseQueryResult } from '@tanstack/react-query';
import { CloudOff, History, Hourglass } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Dated } from '#replies';
import type { ServerError } from '../server/request.ts';
import { counted } from '../show/amounts.ts';
import { Notice } from '../show/notice.tsx';
import { localTime, Now } from '../show/times.tsx';
import { usePlace } from './place.ts';

interface Props<Reply> {
  query: UseQueryResult<Reply>;
  children(reply: Reply): ReactNode;
}

/** Shows a reply, and says so whenever it is anything but the present. */
export function Reading<Reply extends Partial<Dated>>({ query, children }: Props<Reply>): ReactNode {
  const { place } = usePlace();
  const { data, isPlaceholderData, dataUpdatedAt } = query;
  const error = query.error as ServerError | null;
  const now = data?.asOf ? Date.parse(data.asOf) : dataUpdatedAt;
  const refused = error?.status !== undefined && error.status < 500;
  return (
    <Now value={now}>
      {error && (
        <Notice tone="red" icon={refused ? undefined : <CloudOff />}>
          {!refused && <strong>Disconnected. </strong>}
          {error.message} {data && `This is how things stood at ${localTime(now)}. `}
          {!refused && 'Trying again.'}
        </Notice>
      )}
      {!error && data?.stale && (
        <Notice tone="amber" icon={<Hourglass />}>
          <strong>Stale.</strong> The worker is {counted(data.stale.eventsBehind, 'event')} behind, so this is how
          things stood at {localTime(now)}. Is <code>muster worker</code> running?
        </Notice>
      )}
      {place.at && data?.asOf && (
        <Notice tone="violet" icon={<History />}>
          {isPlaceholderData ? (
            'Replaying the log…'
          ) : (
            <>
              <strong>The past.</strong> This is how things stood at {localTime(now)}, replayed from the log, where
              contact goes by events alone.
            </>
          )}
        </Notice>
      )}
      {data ? (
        <div className="reading" data-frozen={error !== null} aria-busy={isPlaceholderData}>
          {children(data)}
        </div>
      ) : (
        !error && <p className="loading muted">Loading…</p>
      )}
    </Now>
  );
}
