import type { StatusEntry } from '@muster/payload';
import type { Keyed, Span, Timeline, TimelineAct } from '#replies';
import { reasonInWords, type Tone } from '../show/activity.tsx';
import { spaced, uncounted } from '../show/amounts.ts';

export const LANES = ['Runs', 'Items', 'Pauses', 'Acts'] as const;

/** One shape on the timeline. An act has no length. */
export interface Mark extends Span {
  id: string;
  lane: (typeof LANES)[number];
  tone: Tone;
}

const TONES: Record<string, Tone> = {
  open: 'green',
  running: 'green',
  completed: 'blue',
  done: 'blue',
  failed: 'red',
  blocked: 'red',
  needs_human: 'amber',
  question: 'amber',
  permission: 'amber',
  rate_limit: 'teal',
};

export const actTone = ({ violation, irreversible, ok }: TimelineAct): Tone =>
  violation ? 'red' : irreversible && ok !== false ? 'violet' : 'gray';

export function actState({ violation, irreversible, ok }: TimelineAct): string {
  const outcome = ok ? 'done' : ok === null ? 'unconfirmed' : 'failed';
  return [outcome, irreversible && ok !== false && 'irreversible', violation && 'beyond its authority']
    .filter(Boolean)
    .join(', ');
}

/** A stall is a verdict on the present and no event, so only the current one can be drawn. */
function stall({ activity, reason, quietMinutes, step }: StatusEntry, now: number): Omit<Mark, 'id'>[] {
  if (activity !== 'stalled' || reason === 'not_picked_up' || !quietMinutes) return [];
  return [
    {
      lane: 'Pauses',
      tone: 'red',
      from: now - quietMinutes * 60_000,
      label: 'No progress',
      state: 'stalled',
      detail: step,
    },
  ];
}

/** In order of time. */
export function marksOf({ runs, items, pauses, acts }: Timeline, agent: StatusEntry, now: number): Mark[] {
  const spans = (lane: Mark['lane'], each: Keyed<Span>, inWords = spaced): Mark[] =>
    Object.entries(each).map(([position, span]) => ({
      ...span,
      id: `${lane} ${position}`,
      lane,
      tone: TONES[span.state] ?? 'gray',
      label: uncounted(span.label) || inWords(span.state),
      state: inWords(span.state),
    }));
  const points = Object.values(acts).map(
    (act): Mark => ({
      id: `act ${act.position}`,
      lane: 'Acts',
      tone: actTone(act),
      from: act.at,
      to: act.at,
      label: `${act.kind}: ${act.summary}`,
      state: actState(act),
      detail: act.command,
    }),
  );
  const stalled = stall(agent, now).map((mark) => ({ ...mark, id: 'stall' }));
  return [
    ...spans('Runs', runs),
    ...spans('Items', items),
    ...spans('Pauses', pauses, reasonInWords),
    ...stalled,
    ...points,
  ].sort((one, other) => one.from - other.from);
}
