// Makes a clone ready to run: installs what is missing, then builds. It imports only Node's own modules.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
// `npm link` and `npm install --global .` hand their flags down through the environment, and install no build tool.
const HERE = ['--prefix', root, '--no-global', '--location=project', '--no-install-links', '--no-dry-run'];

const npm = (...args) => spawnSync('npm', [...HERE, '--include=dev', ...args], { cwd: root, encoding: 'utf8' });

/** Quiet unless it fails. */
function step(title, ...args) {
  console.error(`${title}: npm ${args.join(' ')}`);
  const { status, stdout, stderr, error } = npm(...args);
  if (status === 0) return;
  console.error(error?.message ?? stdout + stderr);
  process.exit(1);
}

// npm 11 prepares a git URL's temporary clone by installing it over the folder that it is still filling.
if (process.env._PACOTE_NO_PREPARE_ && process.env.npm_config_global === 'true') {
  console.error('This npm cannot install a git URL globally. Run: npm install --global "$(npm pack --silent GIT_URL)"');
  process.exit(1);
}

if (npm('ls').status !== 0) step('Installing', 'ci', '--ignore-scripts', '--no-audit');
step('Building', 'run', 'build');
