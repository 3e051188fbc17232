export * from '../../../../testing/api.ts';
export { event } from '../../../../testing/events.ts';
