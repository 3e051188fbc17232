import { Check, CircleDashed, GitMerge, GitPullRequest, GitPullRequestClosed, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ItemRow } from '#replies';
import { uncounted } from '../show/amounts.ts';
import { localTime } from '../show/times.tsx';
import { WebLink } from '../show/work-item.tsx';
import { DELIVERIES, isUnbegun, STATES, STEPS } from './words.ts';

const PULL_REQUESTS = { open: <GitPullRequest />, merged: <GitMerge />, closed: <GitPullRequestClosed /> };
const CHECKS = { passing: 'green', failing: 'red', pending: 'amber' };

export function Reported({ row: { state } }: { row: ItemRow }): ReactNode {
  return (
    <span className="pill" data-tone={STATES[state].tone}>
      <i className="dot" />
      {STATES[state].name}
    </span>
  );
}

export function Observed({ row }: { row: ItemRow }): ReactNode {
  const { name, tone } = DELIVERIES[row.delivery];
  const reached = STEPS.indexOf(row.delivery);
  return (
    <div className="observed" data-tone={tone}>
      <span className={reached < 0 ? 'muted' : undefined}>{isUnbegun(row) ? 'Not begun' : name}</span>
      <span className="steps" aria-hidden>
        {STEPS.map((step, index) => (
          <i key={step} data-reached={index <= reached} title={DELIVERIES[step].name} />
        ))}
      </span>
    </div>
  );
}

export function PullRequest({ pr }: Pick<ItemRow, 'pr'>): ReactNode {
  if (!pr) return null;
  const { number, url, state, checks, observedAt } = pr;
  const shownChecks = state === 'open' && checks;
  return (
    <p
      className="evidence"
      data-tone={shownChecks ? CHECKS[shownChecks] : 'gray'}
      title={`Seen ${localTime(observedAt)}`}
    >
      {PULL_REQUESTS[state ?? 'open']}
      <span>
        <WebLink url={url}>{number ? `PR #${number}` : 'Pull request'}</WebLink>{' '}
        {shownChecks ? `checks ${shownChecks}` : state}
      </span>
    </p>
  );
}

export function LastTest({ lastCheck }: Pick<ItemRow, 'lastCheck'>): ReactNode {
  if (!lastCheck) return null;
  const { command, ok, at, outdated } = lastCheck;
  const tone = outdated || ok === null ? 'gray' : ok ? 'green' : 'red';
  return (
    <p className="evidence" data-tone={tone} title={`${command}, ${localTime(at)}`}>
      {ok === null ? <CircleDashed /> : ok ? <Check /> : <X />}
      <span>
        <code>{uncounted(command)}</code> {ok === null ? 'unconfirmed' : ok ? 'passed' : 'failed'}
        {outdated && ', before later edits'}
      </span>
    </p>
  );
}
