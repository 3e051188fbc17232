export { freeBytes } from './disk.ts';
export * from './listen.ts';
export * from './open-database.ts';
export * from './pipelined.ts';
export * from './require-writable.ts';
export { DatabaseUnavailable } from './unavailable.ts';
