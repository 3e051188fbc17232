export * from './connect/index.ts';
export * from './sdk/index.ts';
export * from './server/locate.ts';
export * from './server/request.ts';
