export * from './api.ts';
export * from './cli.ts';
export * from './programs.ts';
export * from './scratch.ts';
export * from './server.ts';
