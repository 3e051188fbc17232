// Each client's hook is a bundle of its own, so that no hook pays for another client.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('../..', import.meta.url));
const source = join(root, 'packages/pilot/src');

export const clientFolders = () =>
  readdirSync(join(source, 'clients')).filter((name) => existsSync(join(source, 'clients', name, 'hooks.ts')));

const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/**
 * esbuild leaves other characters than ASCII in regular expressions. With one of them, every hook would have to decode
 * the whole bundle, and hold it at twice the size.
 */
const onlyAscii = {
  name: 'only-ascii',
  setup({ initialOptions: { outfile, write = true }, onEnd }) {
    const file = resolve(root, outfile);
    onEnd(({ errors }) => {
      if (write && errors.length === 0)
        writeFileSync(file, readFileSync(file, 'utf8').replace(/[\x80-\uffff]/g, escaped));
    });
  },
};

/** esbuild's options for one client's hook. */
export const hookBundle = (client) => ({
  absWorkingDir: root,
  stdin: {
    resolveDir: source,
    contents: `
      import { hooks } from './clients/${client}/hooks.ts';
      import { serveHook } from './hook/main.ts';
      export { ranMostCode } from './hook/main.ts';
      serveHook(hooks);`,
  },
  outfile: `dist/hooks/${client}.cjs`,
  bundle: true,
  platform: 'node',
  target: 'node20',
  format: 'cjs',
  logLevel: 'warning',
  // Read and scanned at every tool call, so its size is time.
  minify: true,
  // Turns import() into require(), which spares a hook the ES module loader.
  supported: { 'dynamic-import': false },
  plugins: [onlyAscii],
});

/** A client that has no command hooks loads a plugin, which runs the hook for it. */
export const pluginBundles = () =>
  clientFolders()
    .filter((client) => existsSync(join(source, 'clients', client, 'plugin.ts')))
    .map((client) => ({
      entryPoints: [join(source, 'clients', client, 'plugin.ts')],
      outfile: join(root, `dist/plugins/${client}.mjs`),
      absWorkingDir: root,
      bundle: true,
      platform: 'node',
      format: 'esm',
      logLevel: 'warning',
    }));
