export { until } from '../faults/rig/until.ts';
export * from './api.ts';
export * from './events.ts';
export * from './history.ts';
export * from './muster.ts';
export * from './programs.ts';
export * from './scratch.ts';
export * from './webhook.ts';
