export * from './api.ts';
export * from './events.ts';
export * from './muster.ts';
export * from './programs.ts';
export * from './scratch.ts';
