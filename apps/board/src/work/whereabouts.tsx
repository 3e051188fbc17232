import type { WholeItem } from '@muster/payload';
import type { ReactNode } from 'react';
import { uncounted } from '../show/amounts.ts';
import { Card } from '../show/card.tsx';
import { Ago } from '../show/times.tsx';
import { PullRequest } from './evidence.tsx';
import { DELIVERIES } from './words.ts';

const SHORT_ID = 7;

const more = (omitted: number | undefined): string => (omitted ? ` and ${omitted.toLocaleString()} more` : '');

/** Where an item's work lies: its branches, the checkouts that hold some of it, and what was changed. */
export function Whereabouts({ story }: { story: WholeItem }): ReactNode {
  const { branches = [], checkouts = [], commits = [], files = [] } = story;
  if (branches.length + checkouts.length + files.length === 0) return null;
  return (
    <Card title="Where the work is">
      <ul className="entries">
        {branches.map(({ branch, head, delivery, reason, pr, observedAt }) => (
          <li key={`${branch} ${head}`} className="file">
            <div className="prose">
              Branch <code>{branch ?? 'unknown'}</code>
              {reason && <p className="small muted">{uncounted(reason)}</p>}
              <PullRequest pr={pr} />
            </div>
            <div className="when">
              <span className="tag" data-tone={DELIVERIES[delivery].tone}>
                {DELIVERIES[delivery].name}
              </span>
              <p className="small muted">
                observed <Ago time={observedAt} />
              </p>
            </div>
          </li>
        ))}
        {checkouts.map(({ agent, name, host, path, uncommitted, uncommittedOmitted, gone, observedAt }) => (
          <li key={`${agent} ${host} ${path}`} className="file">
            <div className="prose">
              Checkout <code>{path ?? name}</code>{' '}
              <span className="small muted">
                {host && `on ${host}, `}used by {agent}
              </span>
              {uncommitted && (
                <p className="small muted">
                  <code>{uncommitted.join(', ')}</code>
                  {more(uncommittedOmitted)}
                </p>
              )}
            </div>
            <div className="when">
              {(gone || uncommitted) && (
                <span className="tag" data-tone={gone ? 'gray' : 'amber'}>
                  {gone ? 'Removed' : 'Uncommitted'}
                </span>
              )}
              <p className="small muted">
                observed <Ago time={observedAt} />
              </p>
            </div>
          </li>
        ))}
        {commits.length > 0 && (
          <li>
            Commits
            {commits.map(({ id, subject }) => (
              <p key={id} className="prose small muted">
                <code>{id.slice(0, SHORT_ID)}</code> <bdi>{uncounted(subject)}</bdi>
              </p>
            ))}
            <p className="small muted">{more(story.commitsOmitted)}</p>
          </li>
        )}
        {files.length > 0 && (
          <li>
            Files changed
            <p className="prose small muted">
              <code>{files.join(', ')}</code>
              {story.moreFiles && ' and more'}
            </p>
          </li>
        )}
      </ul>
      {(story.branchesOmitted || story.checkoutsOmitted) && (
        <p className="small muted">Older branches and checkouts are left out.</p>
      )}
    </Card>
  );
}
