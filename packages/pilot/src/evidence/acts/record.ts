import { join, resolve } from 'node:path';
import { splitCut } from '@muster/domain';
import { findCheckout, gitFoldersOf } from '../git/checkout.ts';
import { type LoggedPush, pushesSince } from '../git/push-log.ts';
import { reflogSince } from '../git/reflog.ts';
import type { GitFolders, Refs } from '../git/refs.ts';
import { isInert } from '../shell/inert.ts';
import { readLine, type SimpleCommand } from '../shell/simple-commands.ts';
import { type Act, actOf, addressOf, type PlannedAct, repositoryAt, repositoryOf } from './act.ts';
import type { ActStep, Push } from './classify.ts';
import type { Finding } from './finding.ts';
import { pullRequestsIn } from './forge-acts.ts';
import { findStepsWithGit, type RefsReader, refsReader } from './lookups.ts';
import { placePush, whyUntold } from './place-push.ts';
import { type Attempt, type PlacedPush, PushEvidence, type PushVerdict } from './push-evidence.ts';
import { describePush } from './push-targets.ts';
import { unloggedPushes, unseenPushes, type Watch } from './unseen-pushes.ts';
import { type Ending, judgeAct, type Verdict } from './verdict.ts';

/** A new pull request's address is printed near the end, and a hook has no time to search megabytes for it. */
const LAST_OUTPUT_CHARS = 500_000;

export interface ShellCall {
  command: string;
  /** Where the command began, before any `cd` in it. */
  cwd: string;
  /** A time on the `Date.now()` clock, for the questions put to git. */
  deadline?: number;
}

export interface Observation {
  acts: Act[];
  /** Why `acts` may lack some. */
  blind?: string;
}

const DEFAULT_ALLOWANCE_MS = 5000;
const UNREAD = 'A command was too large to read.';
const UNCLEAR = 'A push was seen, but git did not say in time whether it was forced or went to the trunk.';

/** Whether a line may push, by name or through something that it starts. */
export function mayPush(line: string): boolean {
  const { commands, unread } = readLine(line);
  return unread || commands.some(({ argv }) => !isInert(argv));
}

/** The acts that a command is about to attempt, each with `ok: null`. */
export async function plannedActs(call: ShellCall): Promise<PlannedAct[]> {
  const inquiry = new Inquiry(call, {});
  const { steps, unread } = await findStepsWithGit(call.command, call.cwd, inquiry.refsOf);
  const acts: PlannedAct[] = [];
  for (const step of steps) {
    const findings = 'push' in step ? await inquiry.plan(step.push, step.command) : [await inquiry.named(step, false)];
    for (const each of findings) acts.push({ ...actOf(each, null, step.command.text), untold: each.untold });
  }
  const mayHidePush = unread && (splitCut(call.command).omitted > 0 || /push|merge|sync|submit/.test(call.command));
  const untold = 'it is too large to read';
  return mayHidePush ? [...acts, { kind: 'other', summary: 'A very large command', ok: null, untold }] : acts;
}

/**
 * The acts of a call that has run, with `ok` set only on evidence. Its text names most, and git's logs give the pushes
 * that it does not name. A tool that is no shell has an empty `command`.
 */
export async function observeCommand(call: ShellCall & Ending, watch?: Watch): Promise<Observation> {
  const inquiry = new Inquiry(call, call, watch);
  const { refsOf, deadline } = inquiry;
  const line = await findStepsWithGit(call.command, call.cwd, refsOf);
  // Git's log will show whether an unknown wrapper ran its push.
  const steps = line.steps.filter((step) => !('push' in step && step.command.guessed && watch));
  const pushes = new Map<ActStep, PlacedPush>();
  for (const step of steps) if ('push' in step) pushes.set(step, await inquiry.place(step.push, step.command));
  const evidence = new PushEvidence([...pushes.values()], call);
  const typed: [Finding, Verdict, string][] = [];
  for (const step of steps) {
    const judged = 'push' in step ? inquiry.judgePush(pushes.get(step), evidence) : [await inquiry.judge(step, steps)];
    for (const [finding, ok] of judged) typed.push([finding, ok, step.command.text]);
  }
  const means = { refsOf, deadline, report: evidence.unexplainedReport() };
  const looks = watch && (call.command === '' || mayPush(call.command));
  const logged = looks ? await unseenPushes(watch, inquiry.explained, means) : [];
  const unlogged = looks && call.command ? await unloggedPushes(watch.checkouts[0] ?? call.cwd, means) : [];
  const unseen = [
    ...logged,
    ...unlogged.filter(({ finding }) => !logged.some((seen) => seen.finding.ref === finding.ref)),
  ];
  return {
    acts: [
      ...typed.filter(([{ byGit }]) => !byGit || logged.length === 0).map((each) => actOf(...each)),
      ...unseen.map(({ finding, ok }) => actOf(finding, ok, call.command)),
    ],
    blind: line.unread ? UNREAD : unseen.some(({ unclear }) => unclear) ? UNCLEAR : undefined,
  };
}

type FindingStep = Extract<ActStep, { finding: Finding }>;

/** What git is asked about one line. */
class Inquiry {
  readonly deadline: number;
  readonly refsOf: RefsReader;
  /** The logged pushes that the line's own `git push` commands account for. */
  readonly explained: LoggedPush[] = [];
  private readonly logs = new Map<string, LoggedPush[]>();

  constructor(
    private readonly call: ShellCall,
    private readonly ending: Ending,
    private readonly watch?: Watch,
  ) {
    this.deadline = call.deadline ?? Date.now() + DEFAULT_ALLOWANCE_MS;
    this.refsOf = refsReader(this.deadline);
  }

  async plan(push: Push, command: SimpleCommand): Promise<Finding[]> {
    const refs = await this.refsAt(command);
    const { targets, context } = placePush(push, refs, undefined, undefined);
    const untold = whyUntold(push, refs, targets, context);
    const repo = repositoryAt(addressOf(targets[0]?.remote ?? '', context.config));
    return describePush(targets).map((finding) => ({ ...finding, repo, untold }));
  }

  async place(push: Push, command: SimpleCommand): Promise<PlacedPush> {
    const [refs, git] = [await this.refsAt(command), this.foldersOf(command)];
    const since = this.watch?.since ?? this.ending.startedAt;
    const log = git && since !== undefined ? this.logOf(git.common, since) : [];
    return { ...placePush(push, refs, git, this.ending.startedAt), standing: command, head: refs?.branch, git, log };
  }

  /** Refs of one push that fared differently are separate acts. */
  judgePush(push: PlacedPush | undefined, evidence: PushEvidence): [Finding, Verdict][] {
    const byVerdict = new Map<PushVerdict, Attempt[]>();
    for (const attempt of evidence.attempts.filter((each) => each.push === push)) {
      const verdict = evidence.judge(attempt);
      if (verdict === true && this.isRecordedAlready(evidence.logged(attempt))) continue;
      byVerdict.set(verdict, [...(byVerdict.get(verdict) ?? []), attempt]);
    }
    return [...byVerdict].flatMap(([verdict, attempts]) => {
      const repo = push && repositoryAt(addressOf(attempts[0]?.remote ?? '', push.context.config));
      return describePush(attempts).map((act): [Finding, Verdict] =>
        verdict === 'current'
          ? [{ ...act, repo, summary: `${act.summary}: nothing to send` }, false]
          : [{ ...act, repo }, verdict],
      );
    });
  }

  async judge(step: FindingStep, steps: ActStep[]): Promise<[Finding, Verdict]> {
    const { finding, command } = step;
    const { loggedAs, kind } = finding;
    const alike = steps.filter((other): other is FindingStep => 'finding' in other && other.finding.kind === kind);
    const named = await this.named(step, alike.length === 1);
    const verdict = judgeAct(finding, command, this.ending, alike.length === 1);
    const git = verdict === null && loggedAs && this.foldersOf(command);
    if (!git) return [named, verdict];
    // With fewer entries than commands, there is no telling whose they are.
    const rivals = alike.filter(
      (other) => other.finding.loggedAs === loggedAs && other.command.folder === command.folder,
    );
    const log = reflogSince(join(git.own, 'logs', 'HEAD'), this.ending.startedAt, { surely: rivals.length > 1 });
    return [named, log.filter(({ what }) => what.startsWith(loggedAs)).length >= rivals.length || null];
  }

  /** Adds the repository, and what is known of a pull request. `alone`: the output can be about no other. */
  async named({ finding, command }: FindingStep, alone: boolean): Promise<Finding> {
    const opens = finding.kind === 'pr.open';
    const [printed, ...others] = opens && alone ? pullRequestsIn(this.ending.output?.slice(-LAST_OUTPUT_CHARS)) : [];
    const dir = this.dirOf(command);
    const refs = (opens || !finding.repo) && this.foldersOf(command) ? await this.refsAt(command) : undefined;
    const here = refs && dir && repositoryOf(findCheckout(dir), refs.config);
    // Other commands may print the address of another pull request.
    const isOwn = others.length === 0 && !/\bpr (?:view|list|status)\b/.test(this.call.command);
    const staysOnBranch = !/\b(?:checkout|switch|merge)\b/.test(
      this.call.command.slice(this.call.command.indexOf(command.text) + command.text.length),
    );
    const ref = finding.ref ?? (opens && alone && staysOnBranch ? refs?.branch : undefined);
    return { ...finding, repo: finding.repo ?? here, ref, ...(isOwn && printed) };
  }

  /** Credits one logged push to a typed one. The agent may have recorded it on git's word while the line still ran. */
  private isRecordedAlready(logged: LoggedPush[]): boolean {
    const { ledger, id = '' } = this.watch ?? {};
    const open = logged.filter((push) => !this.explained.includes(push));
    const push = open.findLast((each) => !ledger?.creditFor(each)) ?? open.at(-1);
    if (!push) return false;
    this.explained.push(push);
    const earlier = ledger?.credit(push, id, 'typed');
    return earlier !== undefined && earlier.agent === ledger?.agent && earlier.stretch !== id;
  }

  /** Leaves out what another call has typed. */
  private logOf(common: string, since: number): LoggedPush[] {
    const { ledger, id } = this.watch ?? {};
    const isFree = (push: LoggedPush): boolean => {
      const credit = ledger?.creditFor(push);
      return credit?.basis !== 'typed' || (credit.agent === ledger?.agent && credit.stretch === id);
    };
    const log = this.logs.get(common) ?? pushesSince(common, since).filter(isFree);
    this.logs.set(common, log);
    return log;
  }

  private dirOf({ folder }: SimpleCommand): string | undefined {
    return folder === null ? undefined : resolve(this.call.cwd, folder);
  }

  private foldersOf(command: SimpleCommand): GitFolders | undefined {
    const dir = this.dirOf(command);
    return dir ? gitFoldersOf(findCheckout(dir)) : undefined;
  }

  private async refsAt(command: SimpleCommand): Promise<Refs | undefined> {
    const dir = this.dirOf(command);
    return dir ? this.refsOf(dir) : undefined;
  }
}
