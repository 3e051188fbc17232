import type { ConnectOptions, Pilot } from './api.ts';
export type * from './api.ts';
/** Joins the Lead's team. Works while the server is away: events wait on disk. */
export declare function connect(options?: ConnectOptions): Promise<Pilot>;
