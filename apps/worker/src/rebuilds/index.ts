export * from '../verify/differences.ts';
export * from '../verify/verify-workspace.ts';
export * from './complete-rebuild.ts';
export * from './start-rebuilding.ts';
