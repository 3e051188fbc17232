import { defineConfig } from 'vitest/config';

const WITHOUT_POSTGRES = ['packages/*/test/**/*.test.ts', 'db/test/launcher/**/*.test.ts'];

export default defineConfig({
  test: {
    testTimeout: 60_000,
    hookTimeout: 60_000,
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
