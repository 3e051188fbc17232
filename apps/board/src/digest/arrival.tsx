import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { DIGEST, usePlace } from '../place/place.ts';
import { duration, localTime } from '../show/times.tsx';
import { Charts, Figures } from './figures.tsx';
import { useLastLook } from './last-look.ts';
import { useDigest } from './use-digest.ts';

/** The digest in brief, for an owner who comes back and has missed something. */
export function Arrival(): ReactNode {
  const { linkTo } = usePlace();
  const { leftAt, dismissed, dismiss } = useLastLook();
  const { data: digest, error } = useDigest(dismissed ? undefined : leftAt);
  if (!digest || error) return null;
  const { landed, unlanded, failed, acts, costUsd, since, asOf } = digest;
  if (landed.total + unlanded.total + failed.total + acts.total === 0 && !costUsd) return null;
  return (
    <section className="card arrival" aria-label="Since you last looked">
      <div>
        <div className="title">
          <h2>Since you last looked</h2>
          <span className="small muted" title={localTime(since)}>
            {duration(Date.parse(asOf) - since)} ago
          </span>
        </div>
        <Figures digest={digest} />
        <Link href={linkTo(DIGEST)}>See what happened</Link>
      </div>
      <Charts days={digest.days} />
      <button type="button" className="icon" aria-label="Dismiss" title="Dismiss" onClick={dismiss}>
        <X />
      </button>
    </section>
  );
}
