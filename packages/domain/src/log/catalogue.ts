import type { z } from 'zod';
import { ACT_EVENTS } from '../acts/events.ts';
import { AGENT_EVENTS } from '../agents/events.ts';
import { QUESTION_EVENTS } from '../agents/questions.ts';
import { BACKLOG_EVENTS } from '../backlog/events.ts';
import { DELIVERY_EVENTS } from '../delivery/events.ts';
import type { CorrectTime, EstimateCost, EventMeaning } from '../events/define-event.ts';
import type { Effect, EffectName } from '../events/effects.ts';
import { MESSAGE_EVENTS } from '../messages/events.ts';
import { ORDER_EVENTS } from '../orders/events.ts';
import { RULE_EVENTS } from '../rules/events.ts';
import { RUN_EVENTS } from '../runs/events.ts';
import { TREE_EVENTS } from '../tree/events.ts';
import { WORK_EVENTS } from '../work/events.ts';
import { WORKSPACE_EVENTS } from './events.ts';

const DEFINITIONS = [
  ...AGENT_EVENTS,
  ...RUN_EVENTS,
  ...WORK_EVENTS,
  ...TREE_EVENTS,
  ...ACT_EVENTS,
  ...DELIVERY_EVENTS,
  ...MESSAGE_EVENTS,
  ...ORDER_EVENTS,
  ...QUESTION_EVENTS,
  ...BACKLOG_EVENTS,
  ...RULE_EVENTS,
  ...WORKSPACE_EVENTS,
];

type Definitions = (typeof DEFINITIONS)[number];
type ByType = { [Definition in Definitions as Definition['type']]: Definition };

export type EventType = keyof ByType;
export type StoredData<Type extends EventType> = z.infer<NonNullable<ByType[Type]['stored']>['data']>;

export type PilotEventType = Extract<Definitions, { writer: 'pilot' }>['type'];
export type PilotData<Type extends PilotEventType> = z.infer<ByType[Type]['data']>;
/** An event as a Pilot sends it. */
export type PilotEvent = {
  [Type in PilotEventType]: { type: Type; data: PilotData<Type>; id?: string; at?: string };
}[PilotEventType];

type ServerEventType = Exclude<EventType, PilotEventType>;
export type ServerData<Type extends ServerEventType> = z.infer<ByType[Type]['data']>;
export type ServerEvent = { [Type in ServerEventType]: { type: Type; data: ServerData<Type> } }[ServerEventType];

/** A definition as code that serves every event sees it. */
export interface CatalogueEntry extends EventMeaning<object, string> {
  type: EventType;
  writer: 'pilot' | 'server';
  data: z.ZodObject;
  trim?(data: Record<string, unknown>): void;
  stored?: {
    data: z.ZodObject;
    from(sent: object, correct: CorrectTime, estimate?: EstimateCost): { data: object; body?: string };
  };
}

export const CATALOGUE = DEFINITIONS as unknown as CatalogueEntry[];
const entries = new Map<string, CatalogueEntry>(CATALOGUE.map((entry) => [entry.type, entry]));

export function entryOf(type: EventType): CatalogueEntry;
export function entryOf(type: string): CatalogueEntry | undefined;
export function entryOf(type: string): CatalogueEntry | undefined {
  return entries.get(type);
}

/** The list of types for a query to take as a parameter. */
export const typesWhere = (test: (entry: CatalogueEntry) => boolean): EventType[] =>
  CATALOGUE.filter(test).map(({ type }) => type);

export const EVENT_TYPES = typesWhere(() => true);

/** The events whose text is stored apart from their data. */
export const TYPES_WITH_BODY: string[] = typesWhere(({ text }) => text === 'body');

export const hasEffects = ({ effects }: CatalogueEntry): boolean => Object.keys(effects).length > 0;

/** What an event does to the roster and the inbox, whether it is being appended, imported or replayed. */
export function effectsOf({ type, data }: { type: EventType; data: object }): Effect[] {
  const { effects } = entryOf(type);
  const found: Effect[] = [];
  for (const effect in effects) {
    const args = effects[effect as EffectName]?.(data);
    if (args) found.push({ effect, ...args } as Effect);
  }
  return found;
}
