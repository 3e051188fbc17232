import type { Change, Checkout, DirtyFile, Moment, Seat } from '../oracle/facts.ts';
import { isEvident, isOpen } from '../oracle/facts.ts';
import { type Verdict, verdictOf } from './tally.ts';

// The rules for what may be said of a dirty file, in one agent's entry.

export interface Sighting {
  seat: Seat;
  checkout: Checkout;
  file: DirtyFile;
  moment: Moment;
}

/** The newest change, if this agent made it. */
export function ownChange({ seat, file }: Sighting): Change | undefined {
  const last = file.changes.at(-1);
  return last?.call?.seat === seat ? last : undefined;
}

const suspects = ({ seat, file }: Sighting): boolean =>
  file.changes.some((change) => change.suspects.some((call) => call.seat === seat));

const orUnknowable = (holds: boolean, sighting: Sighting): Verdict =>
  !holds && suspects(sighting) ? 'unknowable' : verdictOf(holds);

function isInProgress({ seat: { holder }, file }: Sighting): boolean {
  return isOpen(holder) && file.changes.some(({ call }) => call?.stretch === holder.stretch);
}

function isLeftover({ seat, checkout, file, moment }: Sighting): boolean {
  const { holder } = seat;
  const last = file.changes.at(-1) as Change;
  const writer = last.call;
  const beingWritten = writer !== undefined && isEvident(last) && moment.open.has(writer.stretch);
  const resumedSince = writer !== undefined && (writer.conversation.resumedAt ?? -1) >= last.tick;
  const mine = writer?.stretch === holder.stretch;
  if (beingWritten && !resumedSince && (!mine || isOpen(holder))) return false;
  const firstLook = seat.looks.get(checkout)?.first ?? Infinity;
  return file.changes.some(
    ({ call, tick }) => call?.seat === seat || call?.conversation === holder || tick <= firstLook,
  );
}

export function judgeClass(said: string, sighting: Sighting): Verdict {
  if (said === 'inProgress') return orUnknowable(isInProgress(sighting), sighting);
  if (said === 'leftover') return orUnknowable(isLeftover(sighting), sighting);
  return ownChange(sighting) ? 'unknown' : verdictOf(said === 'unattributed');
}

/** A file has the item that was in hand when it changed. An author's evident change outdates that author's earlier ones. */
export function judgeFileItem(said: string, { file: { changes } }: Sighting): Verdict {
  const isOutdated = ({ tick, call }: Change): boolean =>
    changes.some((later) => later.tick > tick && later.call?.seat === call?.seat && isEvident(later));
  if (changes.some((change) => change.call?.stretch.item?.key === said && !isOutdated(change))) return 'true';
  return changes.some((change) => change.suspects.some(({ stretch }) => stretch.item?.key === said))
    ? 'unknowable'
    : 'false';
}

export function judgeChangedBy(said: string, { file }: Sighting): Verdict {
  if (file.changes.some(({ call }) => call?.seat.name === said)) return 'true';
  return file.changes.some((change) => change.suspects.some(({ seat }) => seat.name === said)) ? 'unknowable' : 'false';
}

export function describeFile(file: DirtyFile | undefined): string {
  const authors = file?.changes.map(({ call, byGit }) => {
    if (!call) return byGit ? 'git' : 'a person';
    return `${call.conversation.name} (${call.seat.name}, ${call.stretch.item?.key ?? 'no item'})`;
  });
  return authors ? `it was changed by ${authors.join(', then ')}` : 'it is not dirty';
}
