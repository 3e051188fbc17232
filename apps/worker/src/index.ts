export type * from './duty.ts';
export * from './projection/projection.ts';
export * from './rebuilds/index.ts';
export * from './start-worker.ts';
