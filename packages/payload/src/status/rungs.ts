/** The ladder, poorest first. `line` lies below it and is only given when asked for. */
export const LADDER = ['summary', 'terse', 'brief', 'trimmed', 'full'] as const;
export type Rung = (typeof LADDER)[number];
export type Detail = Rung | 'line';
