import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';

/** Makes the two checkouts that the stored home speaks of. Fixed dates give their commits the stored ids. */
export function makeCheckouts(home: string) {
  const date = '2026-01-01T00:00:00Z';
  const env = { PATH: process.env.PATH, HOME: home, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
  for (const name of ['shop', 'payroll']) {
    mkdirSync(`${home}/${name}`, { recursive: true });
    const script = `git init --quiet --initial-branch=main .
      git init --quiet --initial-branch=main --bare "$PWD.git"
      git remote add origin "$PWD.git"
      echo start > README.md
      git add README.md
      git -c user.name=Test -c user.email=test@example.com commit --quiet --message Start
      git push --quiet --set-upstream origin main`;
    execFileSync('sh', ['-ec', script], { cwd: `${home}/${name}`, env });
  }
}
