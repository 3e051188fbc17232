export type * from './status/reply.ts';
export * from './status/rungs.ts';
