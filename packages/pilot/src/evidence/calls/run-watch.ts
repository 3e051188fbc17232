import { randomUUID } from 'node:crypto';
import { type PushLedger, REMEMBERED_MS, type Stretch } from '../acts/push-ledger.ts';
import { type Observation, observeCommand, type ShellCall } from '../acts/record.ts';
import type { Ending } from '../acts/verdict.ts';
import { gitFoldersOf } from '../git/checkout.ts';
import { pushesSince } from '../git/push-log.ts';
import { checkoutsOf } from './stretches.ts';

const RUN = 'run';
/** A program tells of its command just after it has run, and knows more than git's log does. */
const GRACE_MS = 10_000;

/** Finds the acts of a run whose calls no hook sees. All that it knows is in the ledger, so any process can carry on. */
export class RunWatch {
  private stretch: Stretch | undefined;
  private program: ShellCall | undefined;

  constructor(
    readonly ledger: PushLedger,
    private readonly checkout: string,
  ) {}

  /** When the run, or the call around this process, began. */
  get since(): number | undefined {
    const starts = (this.stretch ? [this.stretch] : this.ledger.own()).map(({ startedAt }) => startedAt);
    return starts.length > 0 ? Math.max(Math.min(...starts), Date.now() - REMEMBERED_MS) : undefined;
  }

  /** With a `program`, the run is that one command, and so a push from its checkouts is its own. */
  begin(program?: ShellCall): void {
    const checkouts = [this.checkout, ...(program ? checkoutsOf(program) : [])];
    const startedAt = this.stretch?.startedAt ?? Date.now();
    if (!this.stretch) this.ledger.endAll();
    this.program = program;
    this.stretch = { id: RUN, checkouts, startedAt, kind: program ? 'program' : 'run' };
    this.ledger.note(this.stretch);
  }

  /** The acts of a command that the run says it ran. */
  command(call: ShellCall & Ending): Promise<Observation> {
    const since = call.startedAt ?? this.since;
    if (since === undefined) return observeCommand(call);
    return observeCommand(call, { id: randomUUID(), checkouts: checkoutsOf(call), since, ledger: this.ledger });
  }

  /** A push that the run reports in its own words must not be recorded again. */
  noteReported({ kind, ok, ref }: { kind: string; ok: boolean | null; ref?: string }): void {
    const [git, since] = [gitFoldersOf(this.checkout), this.since];
    if (!kind.startsWith('push') || ok === false || !git || since === undefined) return;
    const push = pushesSince(git.common, since).findLast(
      (each) => !this.ledger.creditFor(each) && (!ref || each.tracking.endsWith(`/${ref}`)),
    );
    if (push) this.ledger.credit(push, randomUUID(), 'typed');
  }

  /** The pushes that nobody has told of. Until the run's end, it leaves alone those that a call may yet tell of. */
  async sweep({ last }: { last: boolean }): Promise<Observation> {
    const [stretch, since] = [this.stretch ?? this.ledger.find(RUN), this.since];
    if (!stretch || since === undefined) return { acts: [] };
    const calls = this.ledger.own().filter(({ id }) => id !== RUN);
    const until = last ? undefined : Math.min(Date.now() - GRACE_MS, ...calls.map(({ startedAt }) => startedAt - 1000));
    if (last) this.ledger.endAll();
    else this.ledger.note(stretch);
    if (last) this.stretch = undefined;
    const checkouts = [stretch, ...calls].flatMap((each) => each.checkouts);
    const watch = { id: randomUUID(), checkouts, since, until, unsure: !this.program, ledger: this.ledger };
    return observeCommand({ command: '', cwd: this.checkout }, watch);
  }
}
