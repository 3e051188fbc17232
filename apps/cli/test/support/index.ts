export * from '../../../../testing/programs.ts';
export * from '../../../../testing/scratch.ts';
export * from './api.ts';
export * from './cli.ts';
export * from './server.ts';
