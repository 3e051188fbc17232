export * from './attempts.ts';
export * from './deliveries.ts';
export * from './notified.ts';
export * from './read-flagged-acts.ts';
export * from './settings.ts';
