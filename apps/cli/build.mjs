import { chmodSync, copyFileSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('../..', import.meta.url));
const manifest = JSON.parse(readFileSync(`${root}package.json`, 'utf8'));
const common = { absWorkingDir: root, bundle: true, platform: 'node', target: 'node20', logLevel: 'warning' };

await Promise.all([
  build({
    ...common,
    entryPoints: { main: 'apps/cli/src/main.ts', sdk: 'packages/pilot/src/sdk/index.ts' },
    outdir: 'dist',
    format: 'esm',
    splitting: true,
    chunkNames: '[name]-[hash]',
    external: Object.keys(manifest.dependencies),
    banner: {
      js: "import { createRequire as createBundleRequire } from 'node:module'; const require = createBundleRequire(import.meta.url);",
    },
  }),
  build({
    ...common,
    entryPoints: ['packages/pilot/src/hooks/main.ts'],
    outfile: 'dist/hook.cjs',
    format: 'cjs',
    // Turns import() into require(), which spares a hook the ES module loader.
    supported: { 'dynamic-import': false },
  }),
]);
copyFileSync(`${root}apps/cli/muster.cjs`, `${root}dist/muster.cjs`);
chmodSync(`${root}dist/muster.cjs`, 0o755);
