import { execFile } from 'node:child_process';
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { clientFolders, hookBundle, pluginBundles } from './hook-bundles.mjs';

process.chdir(fileURLToPath(new URL('../..', import.meta.url)));
const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
const common = { absWorkingDir: process.cwd(), bundle: true, platform: 'node', target: 'node20', logLevel: 'warning' };

const bundleProgram = () =>
  build({
    ...common,
    entryPoints: {
      main: 'apps/cli/src/main.ts',
      'worker-main': 'apps/cli/src/server/worker-main.ts',
      sdk: 'packages/pilot/src/sdk/index.ts',
    },
    outdir: 'dist',
    format: 'esm',
    splitting: true,
    chunkNames: '[name]-[hash]',
    metafile: true,
    // The rest is bundled, since loading hundreds of small files would take most of a command's time.
    external: Object.keys(manifest.dependencies),
    // Its main file loads its parts in a way that a bundler cannot follow.
    alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
    banner: {
      js: "import { createRequire as createBundleRequire } from 'node:module'; const require = createBundleRequire(import.meta.url);",
    },
  });

const bundleHooks = () =>
  Promise.all([...clientFolders().map(hookBundle), ...pluginBundles()].map((options) => build(options)));

const bundleEntry = () =>
  build({ ...common, entryPoints: ['apps/cli/muster.cjs'], outfile: 'dist/muster.cjs', external: ['./main.js'] });

const declareSdk = () =>
  promisify(execFile)(process.execPath, ['node_modules/typescript/bin/tsc', '--project', 'tsconfig.sdk.json']);

/** The licence of every package that went into the bundle. */
function licensesOf({ inputs }) {
  const folders = new Set(
    Object.keys(inputs).flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
  );
  return [...folders]
    .sort()
    .map((folder) => {
      const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
      const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
      return `# ${name} ${version}\n\n${file ? readFileSync(`${folder}/${file}`, 'utf8') : license}\n`;
    })
    .join('\n');
}

rmSync('dist', { recursive: true, force: true });
const [{ metafile }] = await Promise.all([bundleProgram(), bundleHooks(), bundleEntry(), declareSdk()]);
writeFileSync('dist/licenses.md', licensesOf(metafile));
cpSync('apps/board/dist', 'dist/board', { recursive: true });
chmodSync('dist/muster.cjs', 0o755);
