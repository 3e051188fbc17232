import { type Arguments, quoteForShell, readArguments } from '../shell/arguments.ts';
import { changeFolder, type Folder } from '../shell/folders.ts';
import { isInert } from '../shell/inert.ts';
import { readLine, type SimpleCommand, simpleCommands } from '../shell/simple-commands.ts';
import { programName } from '../shell/wrappers.ts';
import { DATABASE_PROGRAMS, findDatabaseAct } from './database-acts.ts';
import { type Finding, phrase } from './finding.ts';
import { findCurlAct, findForgeAct } from './forge-acts.ts';
import { findGitAct, type GitCall, looksLikePath, type PathTest, readGitCall, switchTarget } from './git-acts.ts';
import { describePush, NO_CONTEXT, pushTargets } from './push-targets.ts';
import { findShippingAct } from './shipping-acts.ts';
import { findStackAct } from './stack-acts.ts';

/** What a line has done to a checkout so far, which git cannot tell before the line runs. */
interface Prelude {
  /** The branch that it switched to; `null` where only running it would tell. */
  branch?: string | null;
  /** It changed the settings that steer a push. */
  reconfigured?: boolean;
  /** It may have given a branch an upstream. */
  retracked?: boolean;
}

export interface Push extends Prelude {
  args: Arguments;
  settings: GitCall['settings'];
  /** How often the line may switch branches after pushing. */
  laterSwitches: number;
}

interface Command extends SimpleCommand {
  /** It stands among the arguments of a program that may or may not run it. */
  guessed?: boolean;
}

/** A command that does something consequential. Where a push lands is left for git to say. */
export type ActStep = { command: Command } & ({ finding: Finding } | { push: Push });

/** What only the repository can tell about a line's words. */
export interface Lookups {
  isPath: PathTest;
  aliasOf(verb: string, folder: Folder): string | undefined;
}

export interface LineSteps {
  steps: ActStep[];
  /** The line holds more than was read. */
  unread: boolean;
}

const MOST_STEPS = 50;
const DEEPEST_ALIAS = 3;
const WRAPPED_PROGRAMS = ['git', 'gh', 'glab', 'jj', ...DATABASE_PROGRAMS];
const OPAQUE = { zeroProves: false, nonZeroRefutes: false };

/** The acts in a shell line, from its text alone: the trunk is taken to be `main` or `master`. */
export function classifyCommand(line: string): Finding[] {
  return findSteps(line, { isPath: looksLikePath, aliasOf: () => undefined }).steps.flatMap((step) =>
    'push' in step
      ? describePush(pushTargets(step.push.args, { ...NO_CONTEXT, branch: step.push.branch ?? undefined }))
      : step.finding,
  );
}

export function findSteps(line: string, lookups: Lookups): LineSteps {
  const reading = readLine(line);
  const steps: ActStep[] = [];
  const preludes = new Map<Folder, Prelude>();
  let { unread } = reading;
  for (const simple of reading.commands.flatMap((each) => unfold(each, lookups, 0))) {
    const git = readGitCall(simple, lookups.isPath);
    const command = git ? { ...simple, folder: git.folder } : simple;
    const finding = git ? findGitAct(git) : findOtherAct(simple);
    const change = git ? changeBy(git) : simple.argv.slice(0, 3).join(' ') === 'gh pr checkout' ? { branch: null } : {};
    // `gh pr merge --delete-branch` leaves the checkout on the trunk.
    if (change.branch !== undefined || finding?.kind === 'pr.merge') {
      for (const step of steps) if ('push' in step && step.command.folder === command.folder) step.push.laterSwitches++;
    }
    const prelude = { ...preludes.get(command.folder), ...change };
    preludes.set(command.folder, prelude);
    // Routine acts must not crowd a later push or merge out.
    const isRoutine =
      finding !== undefined && /^(?:commit|\w+\.delete)$/.test(finding.kind) && finding.kind !== 'repo.delete';
    if (steps.length >= MOST_STEPS * (isRoutine ? 0.5 : 1)) unread ||= finding ? !isRoutine : git?.verb === 'push';
    else if (finding) steps.push({ command, finding });
    else if (git?.verb === 'push') {
      steps.push({ command, push: { ...prelude, args: git.args, settings: git.settings, laterSwitches: 0 } });
    }
  }
  return { steps, unread };
}

/** What a git alias stands for, or what an unknown program may be wrapping. */
function unfold(command: Command, lookups: Lookups, depth: number): Command[] {
  const { argv } = command;
  if (argv[0] !== 'git') {
    const start = argv.findIndex((word, index) => index > 0 && WRAPPED_PROGRAMS.includes(programName(word)));
    if (
      start < 0 ||
      start === argv.length - 1 ||
      isInert(argv) ||
      ['gh', 'glab', 'jj'].includes(argv[0] ?? '') ||
      findOtherAct(command)
    )
      return [command];
    const wrapped = [programName(argv[start] ?? ''), ...argv.slice(start + 1)];
    return [{ ...command, ...OPAQUE, argv: wrapped, guessed: true }];
  }
  const git = depth < DEEPEST_ALIAS ? readGitCall(command, () => false) : undefined;
  const alias = git && (new Map(git.settings).get(`alias.${git.verb}`) ?? lookups.aliasOf(git.verb, git.folder));
  if (!git || !alias) return [command];
  const line = [alias.startsWith('!') ? alias.slice(1) : `git ${alias}`, ...git.words.map(quoteForShell)].join(' ');
  return simpleCommands(line).flatMap((inner) => {
    const folder = inner.folder === null ? null : changeFolder(git.folder, inner.folder);
    const zeroProves = command.zeroProves && inner.zeroProves;
    const nonZeroRefutes = command.nonZeroRefutes && inner.nonZeroRefutes;
    return unfold({ ...command, argv: inner.argv, folder, zeroProves, nonZeroRefutes }, lookups, depth + 1);
  });
}

function changeBy(git: GitCall): Prelude {
  const { verb, args } = git;
  const target = switchTarget(git);
  if (target !== undefined) return { branch: /^-$|[$`@]/.test(target) ? null : target };
  if (verb === 'branch' && args.has('m', 'M', 'move'))
    return args.operands.length === 1 ? { branch: args.operands[0] } : {};
  if (verb === 'branch' && args.has('u', 'set-upstream-to')) return { retracked: true };
  const key = args.operands.findIndex((word) => /^(?:push|remote|branch)\./i.test(word));
  const sets = verb === 'config' && key >= 0 && (key < args.operands.length - 1 || args.has('unset', 'unset-all'));
  return sets ? { reconfigured: true } : {};
}

function findOtherAct({ argv, stdin }: SimpleCommand): Finding | undefined {
  const [program, ...words] = argv;
  if (program === 'gh' || program === 'glab') return findForgeAct(argv);
  if (program === 'jj' || program === 'gt') return findStackAct(argv);
  if (program === 'curl') return findCurlAct(words);
  if (program !== 'rm') return findShippingAct(argv) ?? findDatabaseAct(argv, stdin);
  const args = readArguments(words);
  if (!args.has('r', 'R', 'recursive') || args.has('help')) return undefined;
  return { kind: 'file.delete', summary: phrase('Delete', ...args.operands) };
}
