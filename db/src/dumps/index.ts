export { lastDumpFailure, listDumps, takeDump } from './dumps.ts';
export { restoreDump } from './restore-dump.ts';
