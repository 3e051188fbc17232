import { afterAll, vi } from 'vitest';
import { removeScratchFolders } from './scratch.ts';

// The next file runs in the same process, and must find nothing of this one.
afterAll(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
  removeScratchFolders();
});
