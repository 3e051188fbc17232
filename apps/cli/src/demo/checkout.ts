import { execFile } from 'node:child_process';
import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import type { Run } from '@muster/pilot';

// The user's own git settings (signing, hooks, a missing name) stay out of the demo.
const GIT_ENV = {
  PATH: process.env.PATH,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'Demo',
  GIT_AUTHOR_EMAIL: 'demo@example.com',
  GIT_COMMITTER_NAME: 'Demo',
  GIT_COMMITTER_EMAIL: 'demo@example.com',
};

/** A real repository, with a bare `origin` beside it. */
export class Checkout {
  private constructor(readonly dir: string) {}

  static async create(dir: string): Promise<Checkout> {
    const checkout = new Checkout(dir);
    checkout.write(['README.md']);
    await checkout.shell(`git init -b main && git init -b main --bare "$PWD.git" && git remote add origin "$PWD.git" &&
      git add . && git commit -m Start && git push -u origin main`);
    return checkout;
  }

  write(paths: string[], minutesAgo = 0): void {
    const time = new Date(Date.now() - minutesAgo * 60_000);
    for (const path of paths) {
      const file = join(this.dir, path);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, `${path}\n`);
      utimesSync(file, time, time);
    }
  }

  /** Runs a command as an agent would, and lets the SDK find the acts in it. */
  async execute(run: Run, command: string): Promise<void> {
    const startedAt = Date.now();
    await run.command(command, { startedAt, output: await this.shell(command), exitCode: 0 });
  }

  private async shell(command: string): Promise<string> {
    const { stdout, stderr } = await promisify(execFile)('sh', ['-c', command], { cwd: this.dir, env: GIT_ENV });
    return stdout + stderr;
  }
}
