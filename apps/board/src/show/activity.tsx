import type { Activity } from '@muster/domain';
import type { StatusEntry } from '@muster/payload';
import { type ReactNode, use } from 'react';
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
  not_picked_up: 'order not picked up',
  queued: 'order queued',
  rate_limit: 'usage limit',
  other: 'paused',
  degraded: 'an event failed to fold',
};

export const reasonInWords = (reason: string): string => REASONS[reason] ?? spaced(reason);

/** Why it is in its state, and for how long. */
export function Circumstances({
  agent: { reason, quietMinutes, until, stopRequestedAt },
}: {
  agent: StatusEntry;
}): ReactNode {
  const now = use(Now);
  const quiet = quietMinutes ? duration(quietMinutes * 60_000) : undefined;
  const time = until ? `until ${shortTime(until, now)}` : quiet && (reason ? quiet : `quiet for ${quiet}`);
  return [stopRequestedAt && 'stop requested', reason && reasonInWords(reason), time].filter(Boolean).join(' · ');
}

export function ActivityPill({ activity }: { activity: Activity }): ReactNode {
  const { name, tone } = ACTIVITIES[activity];
  return (
    <span className="pill" data-tone={tone}>
      <i className="dot" />
      {name}
    </span>
  );
}
