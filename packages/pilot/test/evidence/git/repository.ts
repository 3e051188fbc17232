import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A checkout named shop on `main`, with a.txt committed and pushed to a bare `origin` beside it. */
export function repository(script = '') {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'muster-git-')));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  const dir = join(home, 'shop');
  mkdirSync(dir);
  const env = { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: '1' };
  const sh = (lines: string) =>
    execFileSync('bash', ['-ec', lines], { cwd: dir, env, encoding: 'utf8', stdio: 'pipe' });
  sh(`printf '[user]\\nname=Test\\nemail=test@example.com\\n[init]\\ndefaultBranch=main\\n' > ~/.gitconfig
      git init -q; git init -q --bare ../shop.git; git remote add origin "$PWD.git"
      echo a > a.txt; git add .; git commit -qm a; git push -qu origin main
      ${script}`);
  /** Runs a line as an agent would, and gives all that is known of how it went. */
  function attempt(command: string) {
    const startedAt = Date.now() + 1;
    const { status, stdout } = spawnSync('bash', ['-c', `exec 2>&1\n${command}`], { cwd: dir, env, encoding: 'utf8' });
    return { command, cwd: dir, startedAt, exitCode: status ?? undefined, output: stdout };
  }
  return { home, dir, env, sh, attempt };
}
