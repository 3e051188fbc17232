import type { z } from 'zod';
import type { ModelUsage } from '../input/usage.ts';
import type { AgentState } from '../state/agent-state.ts';
import type { Draft, Logged } from '../state/draft.ts';
import type { EffectName, Effects } from './effects.ts';
import type { Sentence } from './sentence.ts';

/** The dotted path of a field. A list adds no step: `files.status` is the status of every file. */
type PathIn<Data> = Data extends (infer Item)[]
  ? PathIn<Item>
  : Data extends object
    ? { [Key in keyof Data & string]-?: Key | `${Key}.${PathIn<NonNullable<Data[Key]>>}` }[keyof Data & string]
    : never;

/** A field as it stands, a field whose JSON values have words, or a field that is left out where it repeats another. */
export type TextPart<Path = string> =
  Path | { path: Path; words: Record<string, string> } | { path: Path; unlessSameAs: Path };

/** Moves a sender's time onto the server's clock. */
export type CorrectTime = (time: string) => number;

/** A run's cost by list prices. `incomplete` says that some of its tokens have no price. */
export interface CostEstimate {
  usd?: number;
  incomplete?: boolean;
}
export type EstimateCost = (models: ModelUsage[]) => CostEstimate;

/** What an event means. Every decision is required, so that a new event cannot leave one out. */
export interface EventMeaning<Data extends object, Path = PathIn<Data>> {
  /** Gives today's shape to data that was stored under an earlier `EVENT_VERSION`. `null` where it has not changed. */
  upgrade: ((data: unknown, version: number) => unknown) | null;
  /** The keys of the facts that `fold` reads, beyond its run's. They are loaded for a whole batch at once. */
  facts(data: Data, state: AgentState): string[];
  fold(draft: Draft, event: Logged<Data>): void;
  /** The arguments of each effect on the roster and the inbox, in order. `undefined` skips the effect. */
  effects: { [Name in EffectName]?: (data: Data) => Effects[Name] | undefined };
  /** It shows that its run is not stalled. */
  progress: boolean;
  /** It may end a Lead's wait or fill an inbox. */
  wakes: boolean;
  /** It shapes the board's timeline. `first` is for a routine event: of a stream in one run, only the first does. */
  milestone: boolean | 'first';
  /** What it says of the Pilot's presence. */
  contact: 'made' | 'ended' | 'none';
  /** What history shows and searches: these fields, all the data as `json`, a message's `body`, or a tree's `files`. */
  text: TextPart<Path>[] | 'json' | 'body' | 'files';
  /** How the board's history puts it. `body` is a message's text, or null once that was pruned. */
  sentence(data: Data, body: string | null): Sentence;
  /** What a redaction must leave, beside `runId`: what ties events together, and what must be a time or a set word. */
  neverErase: Path[];
}

export interface EventDefinition<
  Type extends string,
  Writer extends 'pilot' | 'server',
  Sent extends z.ZodObject,
  Stored extends z.ZodObject,
> extends EventMeaning<z.infer<Stored>> {
  type: Type;
  writer: Writer;
  /** Build a Pilot's from `identifier`, `label` and `prose`, which clean and mask. */
  data: Sent;
  /** Cuts down data as it was sent, where validating all of it would be slow. */
  trim?(data: Record<string, unknown>): void;
  /** For an event that the log holds in another shape than it was sent in. */
  stored?: {
    data: Stored;
    from(sent: z.infer<Sent>, correct: CorrectTime, estimate?: EstimateCost): { data: z.infer<Stored>; body?: string };
  };
}

export function defineEvent<
  const Type extends string,
  const Writer extends 'pilot' | 'server',
  Sent extends z.ZodObject,
  Stored extends z.ZodObject = Sent,
>(definition: EventDefinition<Type, Writer, Sent, Stored>): EventDefinition<Type, Writer, Sent, Stored> {
  return definition;
}

export const noFacts = (): string[] => [];
export const noChange = (): void => {};
