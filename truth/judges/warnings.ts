import { type Checkout, commitsLacking, isEvident, isOpen, type Seat } from '../oracle/facts.ts';
import type { Hearing } from './hearing.ts';
import { hasWarning } from './replies.ts';
import { verdictOf } from './tally.ts';

/** Between the two, a warning may be given or not. */
interface Rule {
  may(hearing: Hearing): boolean;
  must?(hearing: Hearing): boolean;
}

const REPEATS = { failures: 5, steps: 10 };

const openBeside = ({ truth, seat }: Hearing): Seat[] =>
  isOpen(seat.holder) ? truth.seats.filter((other) => other !== seat && isOpen(other.holder)) : [];

const sharingKey = (hearing: Hearing): Seat[] => {
  const key = hearing.seat.holder.stretch.item?.key;
  return openBeside(hearing).filter(({ holder }) => key !== undefined && holder.stretch.item?.key === key);
};

const reposOf = ({ holder }: Seat): string[] => [...(holder.stretch.item?.repos ?? [])];
const isSure = ({ holder }: Seat): boolean => holder.resumedAt === undefined;

/** The files that an agent may believe to be dirty in a checkout. */
const dirtySeen = ({ truth }: Hearing, seat: Seat, checkout: Checkout): string[] =>
  truth.history.sinceLastLook(seat, checkout).flatMap(({ trees }) => [...(trees.get(checkout)?.dirty.keys() ?? [])]);

function mostRepeats({ truth, seat }: Hearing): number {
  const tools = truth.calls.filter((call) => call.seat === seat).map(({ tool }) => JSON.stringify(tool));
  return Math.max(0, ...tools.map((tool) => tools.filter((each) => each === tool).length));
}

const RULES: Record<string, Rule> = {
  same_work_item: {
    may: (hearing) =>
      sharingKey(hearing).some((other) => reposOf(other).some((repo) => reposOf(hearing.seat).includes(repo))),
    must: (hearing) =>
      sharingKey(hearing).some(
        (other) => isSure(other) && isSure(hearing.seat) && new Set([other, hearing.seat].flatMap(reposOf)).size === 1,
      ),
  },

  same_checkout: {
    may: (hearing) =>
      openBeside(hearing).some(({ visited }) => [...visited].some((checkout) => hearing.seat.visited.has(checkout))),
    must: (hearing) =>
      openBeside(hearing).some((other) => {
        const places = new Set([...other.places, ...hearing.seat.places]);
        return (
          places.size === 1 &&
          [other, hearing.seat].every(({ looks }) => [...places].every((place) => looks.has(place)))
        );
      }),
  },

  same_file: {
    may: (hearing) =>
      [...hearing.seat.visited].some((here) => {
        const mine = new Set(dirtySeen(hearing, hearing.seat, here));
        return hearing.truth.seats.some((other) =>
          [...other.visited].some(
            (there) =>
              there !== here &&
              there.repo === here.repo &&
              dirtySeen(hearing, other, there).some((file) => mine.has(file)),
          ),
        );
      }),
  },

  files_vanished: {
    may: ({ truth, seat }) => truth.history.losses.some(({ checkout }) => seat.visited.has(checkout)),
    // Its newest call did away with a file that was there before its work began.
    must({ truth: { history, calls }, seat }) {
      const call = calls.at(-1);
      if (call?.seat !== seat || call.state !== 'finished' || call.rivals.length > 0 || seat.places.size > 1)
        return false;
      const { began } = call.stretch;
      const lookedBefore = (seat.looks.get(call.target)?.first ?? Infinity) <= began;
      const undisturbed = call.stretch === seat.holder.stretch && isOpen(seat.holder) && isSure(seat);
      const lost = history.losses.filter(
        (loss) => loss.call === call && history.changes.every(({ tick }) => tick < loss.tick),
      );
      return lookedBefore && undisturbed && lost.some(({ file }) => file.changes.some(({ tick }) => tick <= began));
    },
  },

  completed_without_change: {
    may({ truth, seat }) {
      const stretch = seat.holder.session.turnId === '' ? undefined : seat.holder.stretch;
      if (!stretch || !isSure(seat)) return seat.lastItem !== undefined;
      const changed = truth.history.changes.some(
        (change) => change.call?.stretch === stretch && isEvident(change) && change.commit,
      );
      const stillDirty = [...truth.history.now.trees.values()].some(({ dirty }) =>
        [...dirty.values()].some(({ changes }) =>
          changes.some((change) => change.call?.stretch === stretch && isEvident(change)),
        ),
      );
      return stretch.item !== undefined && !changed && !stillDirty;
    },
  },

  offline_with_work: {
    may: ({ truth, seat }) =>
      ['ended', 'killed'].includes(seat.holder.state) &&
      [...seat.visited].some((checkout) =>
        truth.history
          .sinceLastLook(seat, checkout)
          .some(
            (moment) => moment.trees.get(checkout)?.dirty.size || commitsLacking(moment, checkout, 'anywhere').length,
          ),
      ),
  },

  unanswered_question: { may: ({ seat }) => seat.hasAsked === true },
  repeats_failure: { may: (hearing) => mostRepeats(hearing) >= REPEATS.failures },
  repeats_step: { may: (hearing) => mostRepeats(hearing) >= REPEATS.steps },
  acts_as_lead: { may: () => false },
  limit_cannot_hold: { may: () => false },
};

export function judgeWarnings(hearing: Hearing): void {
  const { entry, note } = hearing;
  if (hasWarning(entry, 'events_lost'))
    note({ kind: 'warning.events_lost', said: 'it', verdict: 'unknown', truth: '' });
  for (const [code, { may, must }] of Object.entries(RULES)) {
    const kind = `warning.${code}`;
    if (hasWarning(entry, code))
      note({ kind, said: code, verdict: verdictOf(may(hearing)), truth: 'there is no cause for it' });
    else if (must?.(hearing) && !entry.repo?.error)
      note({ kind, said: `no ${code}`, verdict: 'false', truth: 'there is cause for it' });
  }
}
