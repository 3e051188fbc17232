export * from './briefing.ts';
export type { QueuedGoal } from './events.ts';
export * from './handover.ts';
export * from './queues.ts';
export * from './waiting.ts';
