import { type Reach, reachOf } from '../evidence/calls/reach.ts';
import type { ToolCall } from '../evidence/calls/tool-call.ts';
import type { Probe } from '../evidence/git/probe.ts';
import { attempt } from '../system/attempt.ts';
import { fingerprint } from '../system/fingerprint.ts';
import { JsonFile } from '../system/json-file.ts';
import type { WatchedCall, Writer } from './authorship.ts';
import { type Errand, FILE_CLOCK_LAG_MS, holdsWork, Lookout, type Post } from './lookout.ts';
import { forgetOldCheckouts } from './pruning.ts';

interface OpenCall {
  startedAt: number;
  cwd: string;
  runId?: string;
  subagentId?: string;
  checkouts: string[];
}

/** Where one agent has been. */
interface Trail {
  /** The checkouts that held its work when it last looked. Newest first. */
  checkouts: string[];
  calls: Record<string, OpenCall>;
  /** The open run, if its calls are not seen, and the checkouts that it has reached. */
  run?: WatchedCall;
  reached?: string[];
}

const newTrail = (): Trail => ({ checkouts: [], calls: {} });

/** Who makes a call, and where that conversation stands. */
export interface Caller extends Omit<Writer, 'agent'> {
  stands: string;
  subagentId?: string;
}

/** Each costs a `git status` at both ends of a turn. */
const MOST_FOLLOWED = 8;
const MOST_OPEN_CALLS = 50;
/** How long a writing tool is taken to have run, where its start was not seen. */
const UNSEEN_CALL_MS = 60_000;

const idOf = (session: string, { id, name, command, files }: ToolCall): string =>
  fingerprint(JSON.stringify([session, id ?? [name, command, files]]));

/** Bookkeeping that fails, as on a full disk, leaves files unattributed and must not stop the hook. */
const quietly = <Result>(work: Promise<Result>): Promise<Result | undefined> => work.catch(() => undefined);

/** Follows one agent through the checkouts that it works in. */
export class Follower {
  private readonly lookout: Lookout;
  private readonly trail: JsonFile<Trail>;
  private readonly agent: string;

  constructor(private readonly post: Post) {
    this.lookout = new Lookout(post);
    this.agent = post.agent.instanceId;
    this.trail = new JsonFile(this.lookout.fileNamed('trail.json'), newTrail);
  }

  /** A call that names its files needs no git yet. Before any other, what is there already must be seen. */
  async beforeCall(call: ToolCall, caller: Caller): Promise<Probe | undefined> {
    const startedAt = Date.now() - FILE_CLOCK_LAG_MS;
    const reach = reachOf(call);
    if (reach.length === 0) return undefined;
    const id = idOf(caller.session, call);
    const { runId, subagentId } = caller;
    const open = { startedAt, cwd: call.cwd, runId, subagentId, checkouts: reach.map(({ checkout }) => checkout) };
    await quietly(
      this.trail.change((trail) => {
        trail.calls = Object.fromEntries([...Object.entries(trail.calls).slice(1 - MOST_OPEN_CALLS), [id, open]]);
      }),
    );
    const watched = (each: Reach): WatchedCall => this.watched(id, each, caller, startedAt);
    if (reach.some(({ files }) => !files))
      return this.lookAt(
        caller.stands,
        errandsFor(reach, (each) => ({ starting: watched(each) })),
      );
    await quietly(Promise.all(reach.map((each) => this.lookout.watch(each.checkout, watched(each)))));
    return undefined;
  }

  /** `failed` is said only of a tool that surely wrote nothing. `pushed` names the branches that the call pushed. */
  async afterCall(call: ToolCall, caller: Caller, failed: boolean, pushed?: string[]): Promise<Probe | undefined> {
    const id = idOf(caller.session, call);
    const [[, open] = []] = await this.takeCalls((each) => each === id);
    const reach = reachOf(call, open?.cwd);
    const missed = open?.checkouts.filter((path) => !reach.some(({ checkout }) => checkout === path)) ?? [];
    if (call.command && reach.length + missed.length === 0) return undefined;
    const writer = { ...caller, runId: open?.runId ?? caller.runId };
    const errands = errandsFor([...reach, ...missed.map((checkout) => ({ checkout, onlyMentioned: true }))], (each) => {
      // With no start, nothing shows what a command changed.
      if (!open && !each.files) return { pushed };
      const ended = this.watched(id, each, writer, open?.startedAt ?? Date.now() - UNSEEN_CALL_MS);
      return { pushed, ended: { ...ended, finished: !(failed && each.files) } };
    });
    return this.lookAt(caller.stands, errands);
  }

  /** Ends a call that will not run. */
  dropCall(call: ToolCall, session: string): Promise<void> {
    return this.cutCalls((id) => id === idOf(session, call));
  }

  /** Ends the calls that never reported back, but for those of sub-agents that still run. */
  cutStrayCalls(runningSubagents: string[]): Promise<void> {
    return this.cutCalls((_, { subagentId = '' }) => !runningSubagents.includes(subagentId));
  }

  /** Looks at every checkout that holds the agent's work, and at the one that is `shown` for it. */
  lookAround(stands: string, shown?: string): Promise<Probe> {
    const checkouts = [...(shown ? [shown] : []), ...this.readTrail().checkouts];
    return this.lookAt(stands, new Map(checkouts.map((checkout) => [checkout, {}])));
  }

  /** Remembers where a call of a run goes, for that run's next look. */
  async noteReach(call: ToolCall): Promise<void> {
    const { run, reached = [] } = this.readTrail();
    const further = run ? reachOf(call).filter(({ checkout }) => !reached.includes(checkout)) : [];
    if (further.length === 0) return;
    await quietly(
      this.trail.change((trail) => {
        trail.reached = [...new Set([...further.map(({ checkout }) => checkout), ...(trail.reached ?? [])])].slice(
          0,
          MOST_FOLLOWED,
        );
      }),
    );
  }

  /** The first look of a run whose calls are not seen. From now on it may write wherever it has been, at any moment. */
  async openRun(stands: string, pid?: number): Promise<Probe> {
    const probe = await this.lookUnwatched(stands, true, this.readTrail().checkouts);
    const id = `run of ${this.agent}`;
    const run = { id, agent: this.agent, session: id, startedAt: Date.now(), wholeRun: { pid } };
    await quietly(this.trail.change((trail) => Object.assign(trail, { run, reached: [stands] })));
    await quietly(this.lookout.watch(stands, run));
    return probe;
  }

  lookInRun(stands: string): Promise<Probe> {
    return this.lookUnwatched(stands, false);
  }

  async closeRun(stands: string): Promise<Probe> {
    const probe = await this.lookUnwatched(stands, true);
    await quietly(this.trail.change((trail) => Object.assign(trail, { run: undefined, reached: undefined })));
    forgetOldCheckouts(this.post.dataDir);
    return probe;
  }

  private lookUnwatched(stands: string, endsRun: boolean, more: string[] = []): Promise<Probe> {
    const { run, reached = [] } = this.readTrail();
    const plain = { unwatched: true, onlyIfInvolved: true };
    const errands = new Map<string, Errand>(more.map((checkout) => [checkout, plain]));
    for (const checkout of [stands, ...reached])
      errands.set(checkout, { ...plain, ...(endsRun ? { ended: run } : { run }) });
    return this.lookAt(stands, errands);
  }

  private watched(id: string, { files, bringsIn }: Reach, { session, runId }: Caller, startedAt: number): WatchedCall {
    return { id, agent: this.agent, session, runId, startedAt, files, bringsIn };
  }

  private readTrail(): Trail {
    return attempt(() => this.trail.read()) ?? newTrail();
  }

  private async lookAt(stands: string, errands: Map<string, Errand>): Promise<Probe> {
    const elsewhere = [...errands].filter(([checkout]) => checkout !== stands);
    const [here, ...others] = await Promise.all([
      this.lookout.look(stands, { ...errands.get(stands), onlyIfInvolved: false }),
      ...elsewhere.map(([checkout, errand]) => this.lookout.look(checkout, errand)),
    ]);
    const pathsOf = (holding: boolean): string[] =>
      [here, ...others].flatMap(({ snapshot }) => (holdsWork(snapshot) === holding && snapshot.repo.path) || []);
    await this.follow(pathsOf(true), pathsOf(false));
    return { ...here, others: others.filter(({ wanted }) => wanted) };
  }

  private async follow(added: string[], dropped: string[]): Promise<void> {
    const followed = this.readTrail().checkouts;
    if (added.every((path) => followed.includes(path)) && !dropped.some((path) => followed.includes(path))) return;
    await quietly(
      this.trail.change((trail) => {
        const kept = trail.checkouts.filter((path) => !dropped.includes(path));
        trail.checkouts = [...new Set([...added, ...kept])].slice(0, MOST_FOLLOWED);
      }),
    );
  }

  private async takeCalls(isOver: (id: string, call: OpenCall) => boolean): Promise<[string, OpenCall][]> {
    const taking = this.trail.change(({ calls }) => {
      const over = Object.entries(calls).filter(([id, call]) => isOver(id, call));
      for (const [id] of over) delete calls[id];
      return over;
    });
    return (await quietly(taking)) ?? [];
  }

  private async cutCalls(isOver: (id: string, call: OpenCall) => boolean): Promise<void> {
    const over = await this.takeCalls(isOver);
    const ids = over.map(([id]) => id);
    for (const checkout of new Set(over.flatMap(([, call]) => call.checkouts)))
      await quietly(this.lookout.cut(checkout, ids));
  }
}

function errandsFor(reach: Reach[], errandOf: (reach: Reach) => Errand): Map<string, Errand> {
  return new Map(reach.map((each) => [each.checkout, { ...errandOf(each), onlyIfInvolved: each.onlyMentioned }]));
}
