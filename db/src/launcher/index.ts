export { type Binaries, findBinaries, requireBinaries } from './binaries.ts';
export { runClientTool } from './client-tool.ts';
export { clusterMajor } from './cluster.ts';
export { installPostgres } from './install.ts';
export { holdDataFolder } from './lock.ts';
export { reachLocalPostgres, startLocalPostgres } from './start.ts';
export type { LocalPostgres } from './supervise.ts';
