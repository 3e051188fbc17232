import type { PilotData } from '@muster/domain';
import { proven, refused } from '../acts/verdict.ts';
import type { SimpleCommand } from '../shell/simple-commands.ts';

/** A test or a build that a shell line ran. `ok` is left out where the exit code is another command's, as after `| tail`. */
export interface Check {
  ok?: boolean;
}

const TASK = '(?:test|tests|t|build|check|typecheck|type-check|verify|ci|e2e|spec)(?:[:_-]\\S+)?';
const OPTIONS = '(?: (?:-\\S+|(?:-[CFfw]|--(?:prefix|filter|workspace|dir|cwd)|workspace) \\S+))*';

const TOOLS = 'vitest jest mocha ava tsc';
const TOOL_CALL = `(?:${TOOLS.replaceAll(' ', '|')}|playwright test|cypress run|vite build|next build)`;

/**
 * Programs, and the words that must follow them, joined by spaces. A pattern is compiled when it is first tried, so a
 * hook tries only those of the program that it has met.
 */
const CHECKS = [
  [`${TOOLS} pytest py.test unittest tox nox mypy rspec phpunit pest ctest bats ninja xcodebuild`, ''],
  ['playwright', ' test'],
  ['cypress', ' run'],
  ['vite next', ' build'],
  // `npm ci` installs.
  ['npm pnpm yarn bun', `${OPTIONS}(?! ci$| ci )(?: run(?:-script)?${OPTIONS})? ${TASK}`],
  ['pnpm yarn bun', ` ${TOOL_CALL}`],
  ['make just task rake turbo nx deno mise', `${OPTIONS}(?: run| task)? ${TASK}`],
  ['make', '(?: -\\S+)*(?: all)?$'],
  ['cargo', '(?: \\+\\S+)? (?:test|build|check|nextest)'],
  ['go dotnet swift zig mix bazel sbt stack cabal flutter dart rails', ' (?:test|build|check|nextest)'],
  ['mvn mvnw gradle gradlew', '(?: \\S+)* (?:\\S*:)?(?:test|build|check|verify|package)'],
  ['node tsx', '(?: -\\S+)* --test'],
  ['python', ' manage\\.py test'],
  ['php', ' artisan test'],
  ['cmake', ' --build'],
].map(([programs = '', rest]) => ({ programs: programs.split(' '), words: new RegExp(`^\\S+${rest}(?: |$)`) }));
const RUNS_NOTHING = /^--(?:help|version|init|list|list-?tests|collect-only|dry-run|watch)$/i;
const WORDS_READ = 12;

function isCheck(argv: string[]): boolean {
  const [name = ''] = argv;
  const program = name.replace(/^python[\d.]+$/, 'python');
  const line = argv.slice(0, WORDS_READ).join(' ');
  return (
    CHECKS.some(({ programs, words }) => programs.includes(program) && words.test(line)) &&
    !argv.some((word) => RUNS_NOTHING.test(word))
  );
}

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
