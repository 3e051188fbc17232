import type { Database, Progress } from '@muster/db';
import type { AgentState, Section } from '@muster/domain';
import type { Entry, Field, Judged, Moment, RichRung, SectionText, StatusEntry, TeamView } from '@muster/payload';
import type { Dated } from './replies.ts';

/** The rung wanted of each section. One left out stays at its summary line. */
export type Rungs = Partial<Record<Section, RichRung>>;

/** The whole workspace at one moment, present or past, as the team of an owner who is above every Lead. */
export interface FleetReading {
  db: Database;
  /** Of the live views, in the past too, where only what never changes may be taken from them. */
  scope: Progress;
  past: boolean;
  /** Of the open agents. */
  view: TeamView;
  /** Those of these agents that there are, closed ones included where the reading has them. */
  membersOf(instanceIds: string[]): Promise<Judged[]>;
  entriesOf(members: Judged[], rungs: Rungs): Promise<StatusEntry[]>;
  statesOf(agents: { instanceId: string }[]): Promise<Map<string, AgentState>>;
}

export const fieldsFor = (rungs: Rungs): Field[] => [...(Object.keys(rungs) as Section[]), 'usage'];

export const readBack = (entry: Entry, textOf: SectionText): StatusEntry => JSON.parse(entry.write('full', textOf));

export function dated(moment: Moment): Dated {
  return { asOf: new Date(moment.asOf).toISOString(), position: moment.position, stale: moment.stale };
}
