export { type Binaries, findBinaries } from './binaries.ts';
export { clusterMajor } from './cluster.ts';
export { installPostgres } from './install.ts';
export { holdDataFolder } from './lock.ts';
export { reachLocalPostgres, startLocalPostgres } from './start.ts';
export type { LocalPostgres } from './supervise.ts';
