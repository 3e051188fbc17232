import type { PilotData } from '@muster/domain';
import { proven, refused } from '../acts/verdict.ts';
import type { SimpleCommand } from '../shell/simple-commands.ts';

/** A test or a build that a shell line ran. `ok` is left out where the exit code is another command's, as after `| tail`. */
export interface Check {
  ok?: boolean;
}

const TASK = '(?:test|tests|t|build|check|typecheck|type-check|verify|ci|e2e|spec)(?:[:_-]\\S+)?';
const OPTIONS = '(?: (?:-\\S+|(?:-[CFfw]|--(?:prefix|filter|workspace|dir|cwd)|workspace) \\S+))*';

/** Each is matched against a command's words, joined by spaces. */
const CHECKS = [
  '(?:(?:pnpm|yarn|bun) )?(?:vitest|jest|mocha|ava|tsc|playwright test|cypress run|vite build|next build)',
  'pytest|py\\.test|unittest|tox|nox|mypy|rspec|phpunit|pest|ctest|bats|ninja|xcodebuild',
  // `npm ci` installs.
  `(?:npm|pnpm|yarn|bun)${OPTIONS}(?! ci$| ci )(?: run(?:-script)?${OPTIONS})? ${TASK}`,
  `(?:make|just|task|rake|turbo|nx|deno|mise)${OPTIONS}(?: run| task)? ${TASK}`,
  '(?:cargo(?: \\+\\S+)?|go|dotnet|swift|zig|mix|bazel|sbt|stack|cabal|flutter|dart|rails) (?:test|build|check|nextest)',
  '(?:mvnw?|gradlew?)(?: \\S+)* (?:\\S*:)?(?:test|build|check|verify|package)',
  '(?:node|tsx)(?: -\\S+)* --test|python[\\d.]* manage\\.py test|php artisan test|cmake --build',
  'make(?: -\\S+)*(?: all)?$',
].map((pattern) => new RegExp(`^(?:${pattern})(?: |$)`));
const RUNS_NOTHING = /^--(?:help|version|init|list|list-?tests|collect-only|dry-run|watch)$/i;
const WORDS_READ = 12;

const isCheck = (argv: string[]): boolean =>
  CHECKS.some((check) => check.test(argv.slice(0, WORDS_READ).join(' '))) &&
  !argv.some((word) => RUNS_NOTHING.test(word));

export function checkIn(commands: SimpleCommand[], exitCode: number | undefined): Check | undefined {
  const checks = commands.filter(({ argv, background }) => !background && isCheck(argv));
  if (checks.length === 0) return undefined;
  if (checks.every((check) => proven(check, { exitCode }))) return { ok: true };
  return checks.some((check) => refused(check, { exitCode })) ? { ok: false } : {};
}

/** The progress that a finished line is. A check gets a step of its own where the line's verdict is not the check's. */
export function stepsOfCommand(
  command: string,
  { ok, check }: { ok?: boolean; check?: Check },
): PilotData<'run.progressed'>[] {
  const plain = !check || check.ok !== ok ? [{ command, ok }] : [];
  return check ? [...plain, { command, ok: check.ok, check: true }] : plain;
}
