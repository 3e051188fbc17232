import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const WITHOUT_POSTGRES = ['packages/*/test/**/*.test.ts', 'db/test/launcher/**/*.test.ts'];

export default defineConfig({
  test: {
    // Long enough for a machine that is busy with other work.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
    // Loading the API and the worker costs more than most files' tests, so a worker keeps its modules between files.
    isolate: false,
    setupFiles: 'testing/after-each-file.ts',
    // Tests often wait, so there are more workers than cores; more than four would run out of connections.
    maxWorkers: Math.min(4, availableParallelism() + 1),
    projects: [
      { extends: true, test: { name: 'pure', include: WITHOUT_POSTGRES } },
      {
        extends: true,
        test: {
          name: 'postgres',
          include: ['**/test/**/*.test.ts'],
          exclude: ['**/node_modules/**', ...WITHOUT_POSTGRES],
          globalSetup: 'db/test/support/global-setup.ts',
        },
      },
    ],
  },
});
