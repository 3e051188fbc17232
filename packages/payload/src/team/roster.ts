import type { Activity } from '@muster/domain';
import { fitLeading, jsonBytes } from '../budget/bytes.ts';
import { byActivity, type Judged, type Labeller } from './team.ts';

/** The names of a team in attention order, to be cut to the room there is. */
export class Roster {
  private readonly labels: string[];
  /** What all the names take. */
  readonly bytes: number;

  constructor(
    readonly members: Judged[],
    label: Labeller,
  ) {
    this.labels = members.map(label);
    this.bytes = members.length === 0 ? 0 : jsonBytes(this.labels) - 1;
  }

  /** How many names fit in `room`, and what they take. */
  fit(room: number): { count: number; bytes: number } {
    if (this.bytes <= room) return { count: this.labels.length, bytes: this.bytes };
    return fitLeading(this.labels, room, (label) => jsonBytes(label) + 1);
  }

  /** What the first name takes: a roster is never cut to nothing. */
  get leastBytes(): number {
    return this.labels.length === 0 ? 0 : jsonBytes(this.labels[0]) + 1;
  }

  names(count: number): Record<Activity, string[]> {
    const names = byActivity((): string[] => []);
    for (let index = 0; index < count; index++) {
      names[(this.members[index] as Judged).verdict.activity].push(this.labels[index] as string);
    }
    return names;
  }
}
