// Makes a clone ready to run: installs what is missing, then builds. It imports only Node's own modules.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
// `npm install --global GIT_URL` hands its flags down through the environment, and installs no build tool.
const HERE = ['--prefix', root, '--no-global', '--location=project', '--no-install-links', '--no-dry-run'];

const npm = (args, stdio) => spawnSync('npm', [...HERE, '--include=dev', ...args], { cwd: root, stdio }).status;

function npmOrExit(...args) {
  // Progress goes to stderr, so that `npm pack --json` prints only JSON.
  if (npm(args, ['ignore', 2, 2]) !== 0) process.exit(1);
}

if (npm(['ls'], 'ignore') !== 0) npmOrExit('ci', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error');
npmOrExit('run', '--silent', 'build');
