export { addRebuildRoutes as addOpsRoutes } from './rebuild-routes.ts';
