import type { ReactNode } from 'react';
import type { FleetAgent } from '#replies';
import { Card } from '../show/card.tsx';
import { Ago } from '../show/times.tsx';
import { TreeSummary } from '../show/tree.tsx';

export function OtherCheckouts({ agent: { otherCheckouts, otherCheckoutsOmitted } }: { agent: FleetAgent }): ReactNode {
  if (!otherCheckouts) return null;
  return (
    <Card title="Other checkouts">
      <ul className="entries">
        {otherCheckouts.map((checkout) => (
          <li key={`${checkout.name} ${checkout.path}`} className="file">
            <div className="prose">
              <b>{checkout.name}</b> <bdi className="muted">{checkout.branch}</bdi>
              <p className="small muted">
                <code>{checkout.path}</code> {checkout.error && `git could not be read: ${checkout.error}`}
              </p>
            </div>
            <div className="when small">
              <TreeSummary repo={checkout} />
              <p className="muted">
                observed <Ago time={checkout.observedAt} />
              </p>
            </div>
          </li>
        ))}
      </ul>
      {otherCheckoutsOmitted && <p className="small muted">And {otherCheckoutsOmitted.toLocaleString()} more.</p>}
    </Card>
  );
}
