import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const folders: string[] = [];

export function removeScratchFolders(): void {
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}

/** An empty folder that is removed when the test file ends. */
export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'muster-test-')));
  folders.push(folder);
  return folder;
}

export interface Repository {
  dir: string;
  /** Runs a shell script in the checkout and gives its output. */
  sh(script: string): string;
}

/** A checkout on `main` with one commit, pushed to a bare `origin` beside it. */
export function scratchRepository(name = 'shop', home = scratchFolder()): Repository {
  const dir = join(home, name);
  mkdirSync(dir);
  const env = { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: '1' };
  const sh = (script: string) =>
    execFileSync('sh', ['-ec', script], { cwd: dir, env, encoding: 'utf8', stdio: 'pipe' });
  sh(`git init --quiet --initial-branch=main .
      git init --quiet --initial-branch=main --bare "$PWD.git"
      git config user.name Test
      git config user.email test@example.com
      git remote add origin "$PWD.git"
      echo start > README.md
      git add README.md
      git commit --quiet --message Start
      git push --quiet --set-upstream origin main`);
  return { dir, sh };
}
