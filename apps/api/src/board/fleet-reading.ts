import type { AgentState, Section } from '@muster/domain';
import type { Entry, Field, Judged, RichRung, SectionText, StatusEntry, TeamView } from '@muster/payload';
import type { Dated } from './replies.ts';

/** The rung wanted of each section. One left out stays at its summary line. */
export type Rungs = Partial<Record<Section, RichRung>>;

/** The whole workspace at one moment, present or past, as the team of an owner who is above every Lead. */
export interface FleetReading {
  view: TeamView;
  entriesOf(members: Judged[], rungs: Rungs): Promise<StatusEntry[]>;
  /** Refuses an agent that there was not. */
  find(instanceId: string): Promise<{ member: Judged; state: AgentState }>;
}

/** No agent has this id, so every entry names its supervisor. */
export const OWNER = '';

export const fieldsFor = (rungs: Rungs): Field[] => [...(Object.keys(rungs) as Section[]), 'usage'];

export const readBack = (entry: Entry, textOf: SectionText): StatusEntry => JSON.parse(entry.write('full', textOf));

export function dated({ moment }: TeamView): Dated {
  return { asOf: new Date(moment.asOf).toISOString(), position: moment.position, stale: moment.stale };
}
