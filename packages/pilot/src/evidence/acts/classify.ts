import { type Arguments, readArguments } from '../shell/arguments.ts';
import { type SimpleCommand, simpleCommands } from '../shell/simple-commands.ts';
import { type Finding, phrase } from './finding.ts';
import { findCurlAct, findForgeAct } from './forge-acts.ts';
import { findGitAct, looksLikePath, type PathTest, readGitCall, switchTarget } from './git-acts.ts';
import { describePush, NO_CONTEXT, pushTargets } from './push-targets.ts';
import { findShippingAct } from './shipping-acts.ts';

export interface Push {
  args: Arguments;
  /** The branch that the line itself switched to before pushing. */
  branch?: string;
  /** How often the line may switch branches after pushing. */
  laterSwitches: number;
}

/** A command that does something consequential. Where a push lands is left for git to say. */
export type ActStep = { command: SimpleCommand } & ({ finding: Finding } | { push: Push });

const MOST_STEPS = 50;

/** The acts in a shell line, from its text alone: the trunk is taken to be `main` or `master`. */
export function classifyCommand(line: string): Finding[] {
  return findSteps(line, looksLikePath).flatMap((step) =>
    'push' in step
      ? describePush(pushTargets(step.push.args, { ...NO_CONTEXT, branch: step.push.branch }))
      : step.finding,
  );
}

export function findSteps(line: string, isPath: PathTest): ActStep[] {
  const steps: ActStep[] = [];
  const branches = new Map<string | null, string | undefined>();
  for (const simple of simpleCommands(line)) {
    const git = readGitCall(simple, isPath);
    const command = git ? { ...simple, folder: git.folder } : simple;
    const finding = git ? findGitAct(git) : findOtherAct(simple.argv);
    const target = git && switchTarget(git);
    // `gh pr merge --delete-branch` leaves the checkout on the trunk.
    if (target !== undefined || finding?.kind === 'pr.merge') {
      for (const step of steps) if ('push' in step && step.command.folder === command.folder) step.push.laterSwitches++;
    }
    if (target !== undefined) branches.set(command.folder, /^-$|[$`@]/.test(target) ? undefined : target);
    // Routine acts must not crowd a later push or merge out.
    if (steps.length >= MOST_STEPS * (finding && /^(?:commit|\w+\.delete)$/.test(finding.kind) ? 0.5 : 1)) continue;
    if (finding) steps.push({ command, finding });
    if (git?.verb === 'push') {
      steps.push({ command, push: { args: git.args, branch: branches.get(command.folder), laterSwitches: 0 } });
    }
  }
  return steps;
}

function findOtherAct(argv: string[]): Finding | undefined {
  const [program, ...words] = argv;
  if (program === 'gh' || program === 'glab') return findForgeAct(argv);
  if (program === 'curl') return findCurlAct(words);
  if (program !== 'rm') return findShippingAct(argv);
  const args = readArguments(words);
  if (!args.has('r', 'R', 'recursive') || args.has('help')) return undefined;
  return { kind: 'file.delete', summary: phrase('Delete', ...args.operands) };
}
