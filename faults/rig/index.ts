export * from './deployment.ts';
export * from './host.ts';
export * from './postgres.ts';
export * from './program.ts';
export * from './receiver.ts';
export * from './redis.ts';
export * from './relay.ts';
export * from './until.ts';
