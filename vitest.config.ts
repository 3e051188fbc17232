import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const WITHOUT_POSTGRES = ['packages/{domain,payload}/test/**/*.test.ts', 'db/test/launcher/**/*.test.ts'];

export default defineConfig({
  test: {
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Tests mostly wait on other processes, so every core is used; more than four would run out of connections.
    maxWorkers: Math.min(4, availableParallelism()),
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
