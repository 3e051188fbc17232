import { CloudOff, History, Hourglass } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Dated } from '#replies';
import { usePlace } from '../place/place.ts';
import type { Viewed } from '../server/views.ts';
import { counted } from './amounts.ts';
import { Notice } from './notice.tsx';
import { localTime, Now } from './times.tsx';

interface Props<Reply> {
  view: Viewed<Reply>;
  children(reply: Reply): ReactNode;
}

/** Shows a view's reply, and says so whenever it is anything but the present. */
export function Reading<Reply extends Partial<Dated>>({ view, children }: Props<Reply>): ReactNode {
  const { place } = usePlace();
  const { data, error, standsIn } = view;
  const now = data?.asOf ? Date.parse(data.asOf) : Date.now();
  const refused = error?.final;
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
          {standsIn ? (
            'Replaying the log…'
          ) : (
            <>
              <strong>The past.</strong> This is how things stood at {localTime(now)}, replayed from the log. The log
              has no heartbeats, so whether a quiet agent was in contact is unknown.
            </>
          )}
        </Notice>
      )}
      {data ? (
        <div className="reading" data-frozen={error !== undefined} aria-busy={standsIn}>
          {children(data)}
        </div>
      ) : (
        !error && <p className="loading muted">Loading…</p>
      )}
    </Now>
  );
}
