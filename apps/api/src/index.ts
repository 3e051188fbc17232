export * from './build-api.ts';
export type { ApiSettings } from './context.ts';
export * from './http/create-server.ts';
export * from './http/health-routes.ts';
