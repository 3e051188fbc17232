import { existsSync, mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { PilotEvent } from '@muster/domain';
import { namesIn } from '../system/files.ts';
import { fingerprint } from '../system/fingerprint.ts';
import { type Delivery, deliver, sendAcceptable, waitingNote } from './deliver.ts';
import { agentOfGap, gapEvent, listGaps, noteGap } from './gaps.ts';
import { readLocalFile, type Server } from './locate.ts';
import { type Loss, readLosses, recordLoss } from './losses.ts';
import {
  agentOfParcel,
  type Contents,
  inLoads,
  listParcels,
  moveFile,
  type Parcel,
  removeFile,
  type SpoolAgent,
  writeParcel,
} from './parcels.ts';
import { RequestError } from './request.ts';
import { stamp, WORTHS } from './stamp.ts';
import { noteVisits } from './visits.ts';

export interface FlushOptions {
  /** Milliseconds since the epoch. */
  deadline?: number;
  /** Sends only this agent's events. */
  instanceId?: string;
  signal?: AbortSignal;
}

export interface FlushResult {
  sent: number;
  /** Events that still wait, and `error`, why. */
  pending: number;
  error?: RequestError;
  losses: Loss[];
}

export interface SpoolStatus {
  pending: number;
  /** Of all events that wait, for any token. */
  oldestAt?: string;
  /** Events that wait for another token than this spool's. */
  elsewhere: number;
  losses: Loss[];
  lossFile: string;
}

const SPOOL_BOUNDS = { files: 5000, bytes: 64 * 1024 * 1024 };
/** Batches kept in memory while the disk takes none. */
const MOST_UNSAVED = 1000;
/** Events that have waited longer no longer tell of the present. */
const OVERDUE_MS = 2000;
/** Holds what was reported before the local server's first start. */
export const UNADDRESSED = 'unaddressed';

const keyOf = ({ instanceId }: SpoolAgent): string => fingerprint(instanceId);
const eventsIn = (parcels: Parcel[]): number => parcels.reduce((sum, parcel) => sum + parcel.events, 0);
const isOverdue = ([oldest]: Parcel[]): boolean =>
  oldest !== undefined && Date.now() - oldest.order / 1000 > OVERDUE_MS;

/**
 * Events on their way to a server, kept in the data folder and shared by any number of processes.
 * They are filed under the server's token, which names one workspace and outlives a change of port.
 */
export class Spool {
  private readonly root: string;
  private readonly folder: string;
  private readonly lossFile: string;
  private unsaved: Contents[] = [];
  private unsavedGap: string | undefined;

  /** With no `server`, events wait for the one that will write `local.json` in `dataDir`. A string is a folder's name. */
  constructor(
    private readonly dataDir: string,
    server: Server | string | undefined,
    private readonly bounds = SPOOL_BOUNDS,
  ) {
    this.root = join(dataDir, 'spool');
    this.folder = join(this.root, typeof server === 'object' ? fingerprint(server.token) : (server ?? UNADDRESSED));
    this.lossFile = join(dataDir, 'spool-losses.ndjson');
  }

  /** Events that the disk would not take are lost unless this process sends them. */
  get holdsUnsaved(): boolean {
    return this.unsaved.length > 0;
  }

  /**
   * The events are on disk, masked, when this returns; or, where the disk takes nothing, in memory for the next flush.
   * The result is what was dropped to make room.
   */
  append(agent: SpoolAgent, events: PilotEvent[]): Loss[] {
    const { instanceId, name } = agent;
    noteVisits(this.dataDir, basename(this.folder), { instanceId, name }, events);
    let bytes = 0;
    const loads = inLoads(events.map(stamp), (event) => {
      const size = { events: 1, bytes: Buffer.byteLength(JSON.stringify(event)) };
      bytes += size.bytes;
      return size;
    });
    this.unsaved.push(...loads.map((load) => ({ agent: { instanceId, name }, events: load })));
    let waiting: Parcel[];
    try {
      waiting = listParcels(this.folder);
      let order = Math.max(Date.now() * 1000, (waiting.at(-1)?.order ?? 0) + 1);
      for (const contents of [...this.unsaved]) {
        writeParcel(this.folder, order++, contents);
        this.release(contents);
      }
    } catch (error) {
      return this.hold(agent, error as Error);
    }
    return this.makeRoom(waiting, loads.length, bytes);
  }

  /** Sends what waits for `server`, oldest first. A server that is away is a result, never an exception. */
  async flush(server: Server, { deadline = Infinity, instanceId, signal }: FlushOptions = {}): Promise<FlushResult> {
    const folder = join(this.root, fingerprint(server.token));
    this.adoptUnaddressed(server, folder);
    const wanted = instanceId && fingerprint(instanceId);
    const isWanted = ({ agentKey }: { agentKey: string }): boolean => !wanted || agentKey === wanted;
    const result: FlushResult = { sent: 0, pending: 0, losses: [] };
    const delivery: Delivery = {
      server,
      folder,
      deadline,
      signal,
      onSent: (count) => {
        result.sent += count;
      },
      onLoss: (loss) => result.losses.push(recordLoss(this.lossFile, loss)),
    };
    const parcels = listParcels(folder);
    const senders = [...parcels, ...listGaps(folder), ...this.unsaved.map(({ agent }) => ({ agentKey: keyOf(agent) }))];
    for (const agentKey of new Set(senders.filter(isWanted).map((sender) => sender.agentKey))) {
      try {
        await this.flushAgent(agentKey, parcels, delivery);
      } catch (error) {
        if (!(error instanceof RequestError)) throw error;
        result.error = error;
        // An id that the server does not know holds up its own agent alone.
        if (error.code !== 'agent_not_found') break;
      }
    }
    const unsaved = this.unsaved.reduce((sum, { events }) => sum + events.length, 0);
    return { ...result, pending: eventsIn(listParcels(folder).filter(isWanted)) + unsaved };
  }

  status(): SpoolStatus {
    const own = listParcels(this.folder);
    const all = namesIn(this.root).flatMap((name) => listParcels(join(this.root, name)));
    const oldest = all.reduce((least, { order }) => Math.min(least, order), Infinity);
    return {
      pending: eventsIn(own),
      oldestAt: all.length > 0 ? new Date(oldest / 1000).toISOString() : undefined,
      elsewhere: Math.max(0, eventsIn(all) - eventsIn(own)),
      losses: readLosses(this.lossFile),
      lossFile: this.lossFile,
    };
  }

  /** What is on disk, then what is in memory, then word of what was lost. */
  private async flushAgent(agentKey: string, parcels: Parcel[], delivery: Delivery): Promise<void> {
    const own = parcels.filter((parcel) => parcel.agentKey === agentKey);
    let agent: SpoolAgent | undefined;
    let waiting = isOverdue(own) ? eventsIn(own) : 0;
    for (const load of inLoads(own, (parcel) => parcel)) {
      waiting = Math.max(0, waiting - eventsIn(load));
      const sender = await deliver(load, delivery, waiting);
      // Another process has sent these, perhaps before this one's last note arrived.
      if (!sender && agent && waiting === 0 && isOverdue(own)) await sendAcceptable(agent, [waitingNote(0)], delivery);
      agent = sender ?? agent;
    }
    for (const contents of this.unsaved.filter((each) => keyOf(each.agent) === agentKey)) {
      agent = contents.agent;
      await sendAcceptable(agent, contents.events, delivery);
      this.release(contents);
    }
    const gaps = listGaps(delivery.folder).filter((gap) => gap.agentKey === agentKey);
    for (const load of inLoads(gaps, () => ({ events: 1, bytes: 0 }))) {
      agent ??= load.map(agentOfGap).find(Boolean);
      if (!agent) return;
      await sendAcceptable(agent, load.map(gapEvent), delivery);
      load.forEach(removeFile);
    }
  }

  /** The gap is noted at once, in case this process ends before its events are sent. */
  private hold(agent: SpoolAgent, error: Error): Loss[] {
    this.unsavedGap ??= noteGap(this.folder, keyOf(agent), 'unsaved', 0, agent);
    if (this.unsaved.length <= MOST_UNSAVED) return [];
    const count = this.unsaved.splice(0, MOST_UNSAVED / 10).reduce((sum, { events }) => sum + events.length, 0);
    // The gap that was noted now stands for good.
    this.unsavedGap = undefined;
    return [recordLoss(this.lossFile, { kind: 'dropped', count, reason: error.message })];
  }

  private release(contents: Contents): void {
    this.unsaved = this.unsaved.filter((other) => other !== contents);
    if (this.holdsUnsaved || !this.unsavedGap) return;
    if (existsSync(this.unsavedGap)) removeFile({ file: this.unsavedGap });
    this.unsavedGap = undefined;
  }

  private adoptUnaddressed(server: Server, folder: string): void {
    const from = join(this.root, UNADDRESSED);
    const files = existsSync(from) ? [...listParcels(from), ...listGaps(from)] : [];
    if (files.length === 0 || readLocalFile(this.dataDir)?.runnerToken !== server.token) return;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const file of files) moveFile(file, folder);
  }

  /** Drops a tenth more than it must, so that a full spool does not report a loss at every event. */
  private makeRoom(older: Parcel[], newFiles: number, newBytes: number): Loss[] {
    let files = older.length + newFiles;
    let bytes = older.reduce((sum, parcel) => sum + parcel.bytes, newBytes);
    const exceeds = (share: number): boolean => files > this.bounds.files * share || bytes > this.bounds.bytes * share;
    if (!exceeds(1)) return [];
    const dropped: Parcel[] = [];
    for (const parcel of older.toSorted((a, b) => WORTHS.indexOf(a.worth) - WORTHS.indexOf(b.worth))) {
      if (!exceeds(0.9)) break;
      dropped.push(parcel);
      files--;
      bytes -= parcel.bytes;
    }
    if (dropped.length === 0) return [];
    for (const agentKey of new Set(dropped.map((parcel) => parcel.agentKey))) {
      const own = dropped.filter((parcel) => parcel.agentKey === agentKey);
      noteGap(this.folder, agentKey, 'overflow', eventsIn(own), own[0] && agentOfParcel(own[0]));
    }
    dropped.forEach(removeFile);
    const isRoutine = dropped.every((parcel) => parcel.worth === 'routine');
    const what = isRoutine ? 'progress notes and snapshots' : 'events, acts last,';
    const reason = `The spool was full, so its oldest ${what} were dropped.`;
    return [recordLoss(this.lossFile, { kind: 'dropped', count: eventsIn(dropped), reason })];
  }
}
