import { execFile } from 'node:child_process';
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { build } from 'esbuild';

process.chdir(fileURLToPath(new URL('../..', import.meta.url)));
const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
const common = { absWorkingDir: process.cwd(), bundle: true, platform: 'node', target: 'node20', logLevel: 'warning' };

const bundleProgram = () =>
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
  });

const bundleHook = () =>
  build({
    ...common,
    entryPoints: ['packages/pilot/src/hooks/main.ts'],
    outfile: 'dist/hook.cjs',
    format: 'cjs',
    // Turns import() into require(), which spares a hook the ES module loader.
    supported: { 'dynamic-import': false },
  });

/** The workspaces are not published, so the SDK's declarations must reach the domain's by path. */
async function declareSdk() {
  await promisify(execFile)(process.execPath, ['node_modules/typescript/bin/tsc', '--project', 'tsconfig.sdk.json']);
  for (const name of readdirSync('dist/types', { recursive: true }).filter((entry) => entry.endsWith('.d.ts'))) {
    const file = join('dist/types', name);
    const domain = relative(dirname(file), 'dist/types/domain/src/index.js');
    const declarations = readFileSync(file, 'utf8').replaceAll('@muster/domain', domain);
    writeFileSync(file, declarations.replaceAll(/(['"]\.\.?\/[^'"]+)\.ts(?=['"])/g, '$1.js'));
  }
}

rmSync('dist', { recursive: true, force: true });
await Promise.all([bundleProgram(), bundleHook(), declareSdk()]);
if (existsSync('apps/board/dist')) cpSync('apps/board/dist', 'dist/board', { recursive: true });
cpSync('apps/cli/muster.cjs', 'dist/muster.cjs');
chmodSync('dist/muster.cjs', 0o755);
