export * from './build-api.ts';
export * from './http/create-server.ts';
export * from './http/health-routes.ts';
export { type OwnPrices, ownPrices } from './prices.ts';
