import type { Activity } from '@muster/domain';
import { type ReactNode, use } from 'react';
import type { FleetAgent } from '#replies';
import { spaced } from './amounts.ts';
import { duration, Now, shortTime } from './times.tsx';

export type Tone = 'amber' | 'red' | 'violet' | 'green' | 'blue' | 'teal' | 'gray';

/** In attention order. */
export const ACTIVITIES: Record<Activity, { name: string; tone: Tone }> = {
  needs_input: { name: 'Needs input', tone: 'amber' },
  stalled: { name: 'Stalled', tone: 'red' },
  unknown: { name: 'Unknown', tone: 'violet' },
  working: { name: 'Working', tone: 'green' },
  waiting: { name: 'Waiting', tone: 'teal' },
  idle: { name: 'Idle', tone: 'blue' },
  offline: { name: 'Offline', tone: 'gray' },
};

const REASONS: Record<string, string> = {
  question: 'has a question',
  permission: 'asks permission',
  needs_human: 'ended, needs a person',
  no_contact: 'contact lost',
  contact_unknown: 'contact not in the log',
  not_picked_up: 'order not picked up',
  queued: 'order queued',
  rate_limit: 'usage limit',
  other: 'paused',
  degraded: 'an event failed to fold',
};

export const reasonInWords = (reason: string): string => REASONS[reason] ?? spaced(reason);

/** Why it is in its state, and for how long. */
export function Circumstances({
  agent: { reason, quietMinutes, until, stopRequestedAt, answered, closed },
}: {
  agent: FleetAgent;
}): ReactNode {
  const now = use(Now);
  if (closed) return null;
  const quiet = quietMinutes ? duration(quietMinutes * 60_000) : undefined;
  const time = until ? `until ${shortTime(until, now)}` : quiet && (reason ? quiet : `quiet for ${quiet}`);
  return [stopRequestedAt && 'stop requested', answered ? 'answer sent' : reason && reasonInWords(reason), time]
    .filter(Boolean)
    .join(' · ');
}

export function ActivityPill({ agent: { activity, closed } }: { agent: FleetAgent }): ReactNode {
  const { name, tone } = closed ? { name: 'Closed', tone: 'gray' } : ACTIVITIES[activity];
  return (
    <span className="pill" data-tone={tone}>
      <i className="dot" />
      {name}
    </span>
  );
}
