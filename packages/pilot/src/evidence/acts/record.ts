import { join, resolve } from 'node:path';
import { cleanProse, LIMITS, type PilotData } from '@muster/domain';
import { reflogSince } from '../git/reflog.ts';
import { type GitFolders, readGitFolders, readRefs } from '../git/refs.ts';
import type { SimpleCommand } from '../shell/simple-commands.ts';
import { findStepsWithGit } from './checkout-operands.ts';
import type { ActStep, Push } from './classify.ts';
import type { Finding } from './finding.ts';
import { type PlacedPush, PushEvidence, type PushVerdict } from './push-evidence.ts';
import { describePush, NO_CONTEXT, type PushTarget, pushTargets } from './push-targets.ts';
import { type Ending, judgeAct, type Verdict } from './verdict.ts';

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

type Judged = [Finding, Verdict];

/** What git is asked about one line. */
interface Inquiry {
  ending: Ending | undefined;
  deadline: number;
  /** Undefined where the folder is unknown, or time has run out. */
  dirOf(command: SimpleCommand): string | undefined;
}

async function actsOf(call: ShellCall, ending: Ending | undefined): Promise<Act[]> {
  const deadline = call.deadline ?? Date.now() + DEFAULT_ALLOWANCE_MS;
  const dirOf: Inquiry['dirOf'] = ({ folder }) =>
    folder === null || Date.now() >= deadline ? undefined : resolve(call.cwd, folder);
  const inquiry = { ending, deadline, dirOf };
  const steps = await findStepsWithGit(call.command, call.cwd, deadline);
  const pushes = new Map<ActStep, PlacedPush>();
  for (const step of steps) if ('push' in step) pushes.set(step, await place(step.push, step.command, inquiry));
  const evidence = new PushEvidence([...pushes.values()], ending ?? {});
  const acts: Act[] = [];
  for (const step of steps) {
    const judged = 'push' in step ? judgePush(pushes.get(step), evidence) : [await judgeOther(step, steps, inquiry)];
    for (const [{ kind, summary, trunk }, ok] of judged) {
      const command = cleanProse(step.command.text, LIMITS.proseChars);
      acts.push({ kind, summary: cleanProse(summary, SUMMARY_CHARS), ok, command, ...(trunk && { trunk }) });
    }
  }
  return acts;
}

/** Git's logs tell something only of a line whose start is known. */
async function foldersOf(
  command: SimpleCommand,
  { ending, deadline, dirOf }: Inquiry,
): Promise<GitFolders | undefined> {
  const dir = dirOf(command);
  return dir && ending?.startedAt ? readGitFolders(dir, deadline).catch(() => undefined) : undefined;
}

async function judgeOther(
  { finding, command }: Extract<ActStep, { finding: Finding }>,
  steps: ActStep[],
  inquiry: Inquiry,
): Promise<Judged> {
  const { ending } = inquiry;
  const { loggedAs } = finding;
  const verdict = ending ? judgeAct(finding, command, ending) : null;
  const git = verdict === null && loggedAs && (await foldersOf(command, inquiry));
  if (!git) return [finding, verdict];
  // With fewer entries than commands, there is no telling whose they are.
  const rivals = steps.filter(
    (step) => 'finding' in step && step.finding.loggedAs === loggedAs && step.command.folder === command.folder,
  );
  const log = reflogSince(join(git.own, 'logs', 'HEAD'), ending?.startedAt, { surely: rivals.length > 1 });
  return [finding, log.filter((entry) => entry.startsWith(loggedAs)).length >= rivals.length || null];
}

async function place(push: Push, command: SimpleCommand, inquiry: Inquiry): Promise<PlacedPush> {
  const dir = inquiry.dirOf(command);
  const [refs, git] = await Promise.all([
    dir ? readRefs(dir, inquiry.deadline).catch(() => NO_CONTEXT) : NO_CONTEXT,
    foldersOf(command, inquiry),
  ]);
  const context = { ...refs, branch: push.branch ?? branchLeft(push, inquiry.ending, git) ?? refs.branch };
  return { standing: command, targets: pushTargets(push.args, context), context, head: refs.branch, git };
}

/** Refs of one push that fared differently are separate acts. */
function judgePush(push: PlacedPush | undefined, evidence: PushEvidence): Judged[] {
  const byVerdict = new Map<PushVerdict, PushTarget[]>();
  for (const attempt of evidence.attempts.filter((each) => each.push === push)) {
    const verdict = evidence.judge(attempt);
    byVerdict.set(verdict, [...(byVerdict.get(verdict) ?? []), attempt]);
  }
  return [...byVerdict].flatMap(([verdict, targets]) =>
    describePush(targets).map(
      (act): Judged =>
        verdict === 'current' ? [{ ...act, summary: `${act.summary}: nothing to send` }, false] : [act, verdict],
    ),
  );
}

/** After `git push && git checkout main`, the branch that was pushed is no longer the current one. */
function branchLeft({ laterSwitches }: Push, ending?: Ending, git?: GitFolders): string | undefined {
  if (laterSwitches === 0 || !git) return undefined;
  const left = reflogSince(join(git.own, 'logs', 'HEAD'), ending?.startedAt).flatMap(
    (entry) => /^checkout: moving from (\S+)/.exec(entry)?.[1] ?? [],
  );
  return left.slice(-laterSwitches)[0];
}
