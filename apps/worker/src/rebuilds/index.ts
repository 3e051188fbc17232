export * from '../erasure/eraser.ts';
export * from '../erasure/redact-workspace.ts';
export * from '../transfer/export-workspace.ts';
export * from '../transfer/import-workspace.ts';
export * from '../verify/differences.ts';
export * from '../verify/verify-workspace.ts';
export * from './complete-rebuild.ts';
export * from './start-rebuilding.ts';
