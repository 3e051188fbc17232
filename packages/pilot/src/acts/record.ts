import { join, resolve } from 'node:path';
import { cleanProse, LIMITS, type PilotData } from '@muster/domain';
import { reflogSince } from '../git/reflog.ts';
import { type GitFolders, readGitFolders, readRefs } from '../git/refs.ts';
import { findSteps, type Push, type Step } from './classify.ts';
import { type Ending, judgeAct, judgePush, pushedRefs, type Verdict } from './evidence.ts';
import type { Finding } from './finding.ts';
import { findPushes, NO_CONTEXT } from './push-targets.ts';

export type Act = PilotData<'act.recorded'>;

export interface ShellCall {
  command: string;
  /** Where the command began, before any `cd` in it. */
  cwd: string;
  /** A time on the `Date.now()` clock, for the questions put to git. */
  deadline?: number;
}

const DEFAULT_ALLOWANCE_MS = 5000;
const SUMMARY_CHARS = 200;

/** The acts that a command is about to attempt, each with `ok: null`. */
export const plannedActs = (call: ShellCall): Promise<Act[]> => actsOf(call, undefined);

/** The acts of a command that has run, with `ok` set only on evidence. */
export const observedActs = (call: ShellCall & Ending): Promise<Act[]> => actsOf(call, call);

async function actsOf(call: ShellCall, ending: Ending | undefined): Promise<Act[]> {
  const deadline = call.deadline ?? Date.now() + DEFAULT_ALLOWANCE_MS;
  const acts: Act[] = [];
  for (const step of findSteps(call.command)) {
    const { folder, text } = step.command;
    const dir = folder === null || Date.now() >= deadline ? undefined : resolve(call.cwd, folder);
    for (const [{ kind, summary, trunk }, ok] of await judge(step, dir, ending, deadline)) {
      const command = cleanProse(text, LIMITS.proseChars);
      acts.push({ kind, summary: cleanProse(summary, SUMMARY_CHARS), ok, command, ...(trunk && { trunk }) });
    }
  }
  return acts;
}

async function judge(
  step: Step,
  dir: string | undefined,
  ending: Ending | undefined,
  deadline: number,
): Promise<[Finding, Verdict][]> {
  const folders = async (): Promise<GitFolders | undefined> =>
    dir && ending?.startedAt ? readGitFolders(dir, deadline).catch(() => undefined) : undefined;
  if ('finding' in step) {
    if (!ending) return [[step.finding, null]];
    const verdict = judgeAct(step.finding, step.command, ending);
    const askGit = verdict === null && step.command.argv[0] === 'git';
    return [[step.finding, askGit ? judgeAct(step.finding, step.command, ending, await folders()) : verdict]];
  }
  const [refs, git] = await Promise.all([
    dir ? readRefs(dir, deadline).catch(() => NO_CONTEXT) : NO_CONTEXT,
    folders(),
  ]);
  const context = { ...refs, branch: step.push.branch ?? branchLeft(step.push, ending, git) ?? refs.branch };
  return findPushes(withReportedRefs(step.push, context.branch, ending), context).map((push) => [
    push,
    ending ? judgePush(push.targets, step.command, ending, context, git) : null,
  ]);
}

/** After `git push && git checkout main`, the branch that was pushed is no longer the current one. */
function branchLeft({ laterSwitches }: Push, ending?: Ending, git?: GitFolders): string | undefined {
  if (laterSwitches === 0 || !git) return undefined;
  const left = reflogSince(join(git.own, 'logs', 'HEAD'), ending?.startedAt).flatMap(
    (entry) => /^checkout: moving from (\S+)/.exec(entry)?.[1] ?? [],
  );
  return left.slice(-laterSwitches)[0];
}

/** Where a variable or an unknown folder hides the destination, git's report of the push names it. */
function withReportedRefs({ args }: Push, branch: string | undefined, ending?: Ending): Push['args'] {
  const [remote = 'origin', ...refspecs] = args.operands;
  const hidden = refspecs.length === 0 ? branch === undefined : refspecs.every((refspec) => /^[^+:]*\$/.test(refspec));
  const reported = hidden ? pushedRefs(ending?.output) : [];
  return reported.length > 0 ? { ...args, operands: [remote, ...reported] } : args;
}
