import { type Appended, appendEvents, type Database, isRetired, readById, withLogLocked } from '@muster/db';
import {
  effectWarning,
  entryOf,
  hashedAsStored,
  type NewEvent,
  prepareServerEvent,
  quoted,
  Refusal,
  type ServerEvent,
  type Warning,
} from '@muster/domain';
import pLimit from 'p-limit';
import { GroupCommit, overloaded } from './group-commit.ts';
import { KnownRuns } from './known-runs.ts';
import type { WorkspaceMetrics } from './workspace-metrics.ts';

/** Weights are characters of data, plus this much an event for its row and its indexes. */
const EVENT_WEIGHT = 1000;
const QUEUE_WEIGHT = 16_000_000;
const BATCH_WEIGHT = 3_000_000;
const MOST_COMMANDS = 1000;
const MOST_WARNINGS = 10;

type Stored = Pick<Appended, 'accepted' | 'duplicates' | 'position'> & { warnings: Warning[] };

/** Appends an event of the server's own, inside a command's transaction. */
export type RecordEvents = (instanceId: string, ...events: ServerEvent[]) => Promise<void>;

const weigh = (events: NewEvent[]): number =>
  events.reduce((weight, { data, body }) => weight + EVENT_WEIGHT + data.length + (body?.length ?? 0), 0);

/** A request that repeats an id of an earlier one waits for the next batch, which finds that id in the log. */
function takeBatch(waiting: NewEvent[][]): number {
  const ids = new Set<string>();
  let weight = 0;
  for (const [index, events] of waiting.entries()) {
    if (weight > BATCH_WEIGHT) return index;
    weight += weigh(events);
    for (const { instanceId, id } of events)
      if (id !== undefined && ids.size === ids.add(`${instanceId}\0${id}`).size) return index;
  }
  return waiting.length;
}

function idConflict(event: NewEvent, index: number): Refusal {
  const message = `Event ${index}: id ${quoted(event.id ?? '')} was already used for other content; give each event an id of its own. Nothing was stored.`;
  return new Refusal('event_id_conflict', message, { index, field: 'id' });
}

function withoutRepeats(events: NewEvent[]): NewEvent[] {
  if (events.length === 1) return events;
  const hashes = new Map<string, string | undefined>();
  return events.filter((event, index) => {
    if (event.id === undefined) return true;
    if (!hashes.has(event.id)) return hashes.set(event.id, event.hash);
    if (hashes.get(event.id) !== event.hash) throw idConflict(event, index);
    return false;
  });
}

/** The only way into one workspace's log. It takes at most two connections, however many callers wait. */
export class Appender {
  private readonly reports: GroupCommit<NewEvent[], Appended>;
  private readonly knownRuns = new KnownRuns();
  private readonly commands = pLimit(1);

  constructor(
    private readonly db: Database,
    private readonly workspaceId: number,
    private readonly metrics: WorkspaceMetrics,
    private readonly onAppended: () => void,
  ) {
    this.reports = new GroupCommit({
      capacity: QUEUE_WEIGHT,
      weigh,
      take: takeBatch,
      flush: (requests) => this.flush(requests),
    });
  }

  /** Lets a flood be refused before its bodies are read. */
  get overloaded(): boolean {
    return this.reports.full;
  }

  /** Stores one agent's events, all or none, and resolves after the commit. */
  async append(events: NewEvent[]): Promise<Stored> {
    const began = performance.now();
    const distinct = withoutRepeats(events);
    let verdict = await this.reports.submit(distinct);
    if (verdict.conflictAt !== undefined) verdict = await this.reports.submit(await this.asStored(distinct));
    const { accepted, position, conflictAt, warnings = [] } = verdict;
    const conflict = conflictAt === undefined ? undefined : distinct[conflictAt];
    if (conflict) throw idConflict(conflict, events.indexOf(conflict));
    const contact = verdict.retired && events.find(({ type }) => entryOf(type)?.contact === 'made');
    if (contact) await this.welcomeBack(contact.instanceId);
    this.metrics.appendSeconds.observe((performance.now() - began) / 1000);
    return {
      accepted,
      duplicates: events.length - accepted,
      position,
      warnings: warnings
        .slice(0, MOST_WARNINGS)
        .map(({ index, code }) => effectWarning(code, events.indexOf(distinct[index] as NewEvent))),
    };
  }

  /** Decides against the roster and the orders while no one else can change them, and commits what it records. */
  async command<Result>(decide: (locked: Database, record: RecordEvents) => Promise<Result>): Promise<Result> {
    if (this.commands.pendingCount >= MOST_COMMANDS) throw overloaded();
    let recorded = 0;
    const result = await this.commands(() =>
      withLogLocked(this.db, this.workspaceId, (locked) =>
        decide(locked, async (instanceId, ...events) => {
          await appendEvents(locked, this.workspaceId, [events.map((event) => prepareServerEvent(instanceId, event))]);
          this.knownRuns.forget(instanceId);
          recorded += events.length;
        }),
      ),
    );
    this.noteAppended(recorded);
    return result;
  }

  /** Reopens an agent that had retired. */
  welcomeBack(instanceId: string): Promise<void> {
    return this.command(async (locked, record) => {
      if (await isRetired(locked, this.workspaceId, instanceId))
        await record(instanceId, { type: 'agent.returned', data: {} });
    });
  }

  /** A retry is no conflict for having been masked otherwise the first time. */
  private async asStored(events: NewEvent[]): Promise<NewEvent[]> {
    const ids = events.flatMap(({ id }) => id ?? []);
    const stored = await this.commands(() => readById(this.db, this.workspaceId, events[0]?.instanceId ?? '', ids));
    return events.map((event) => {
      const content = event.id === undefined ? undefined : stored.get(event.id);
      return content ? hashedAsStored(event, content) : event;
    });
  }

  private async flush(requests: NewEvent[][]): Promise<Appended[]> {
    const lean = requests.map((events) => events.map((event) => this.knownRuns.withoutNeedless(event)));
    const verdicts = await appendEvents(this.db, this.workspaceId, lean);
    for (const [index, events] of lean.entries())
      if (verdicts[index]?.accepted === events.length) for (const event of events) this.knownRuns.noteStored(event);
    this.noteAppended(verdicts.reduce((total, { accepted }) => total + accepted, 0));
    return verdicts;
  }

  private noteAppended(count: number): void {
    if (count === 0) return;
    this.metrics.appended.inc(count);
    this.onAppended();
  }
}
