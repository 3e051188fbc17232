export type { Loss } from './losses.ts';
export type { SpoolAgent } from './parcels.ts';
export { type FlushOptions, type FlushResult, Spool, type SpoolStatus } from './spool.ts';
