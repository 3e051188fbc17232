import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { PilotEvent } from '@muster/domain';
import { namesIn } from '../system/files.ts';
import { fingerprint } from '../system/fingerprint.ts';
import { type Delivery, deliver } from './deliver.ts';
import { readLocalFile, type Server } from './locate.ts';
import { type Loss, readLosses, recordLoss } from './losses.ts';
import {
  inLoads,
  listParcels,
  moveParcel,
  type Parcel,
  removeParcel,
  type SpoolAgent,
  writeParcel,
} from './parcels.ts';
import { RequestError } from './request.ts';
import { stamp } from './stamp.ts';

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
/** Holds what was reported before the local server's first start. */
const UNADDRESSED = 'unaddressed';

const eventsIn = (parcels: Parcel[]): number => parcels.reduce((sum, parcel) => sum + parcel.events, 0);

/**
 * Events on their way to a server, kept in the data folder and shared by any number of processes.
 * They are filed under the server's token, which names one workspace and outlives a change of port.
 */
export class Spool {
  private readonly root: string;
  private readonly folder: string;
  private readonly lossFile: string;

  /** With no `server`, events wait for the one that will write `local.json` in `dataDir`. */
  constructor(
    private readonly dataDir: string,
    server: Server | undefined,
    private readonly bounds = SPOOL_BOUNDS,
  ) {
    this.root = join(dataDir, 'spool');
    this.folder = join(this.root, server ? fingerprint(server.token) : UNADDRESSED);
    this.lossFile = join(dataDir, 'spool-losses.ndjson');
  }

  /** The events are on disk, masked, when this returns. The result is what was dropped to make room. */
  append(agent: SpoolAgent, events: PilotEvent[]): Loss[] {
    const waiting = listParcels(this.folder);
    let order = Math.max(Date.now() * 1000, (waiting.at(-1)?.order ?? 0) + 1);
    let bytes = 0;
    const loads = inLoads(events.map(stamp), (event) => {
      const size = { events: 1, bytes: Buffer.byteLength(JSON.stringify(event)) };
      bytes += size.bytes;
      return size;
    });
    const { instanceId, name } = agent;
    for (const load of loads) writeParcel(this.folder, order++, { agent: { instanceId, name }, events: load });
    return this.makeRoom(waiting, loads.length, bytes);
  }

  /** Sends what waits for `server`, oldest first. A server that is away is a result, never an exception. */
  async flush(server: Server, { deadline = Infinity, instanceId, signal }: FlushOptions = {}): Promise<FlushResult> {
    const folder = join(this.root, fingerprint(server.token));
    this.adoptUnaddressed(server, folder);
    const wanted = instanceId && fingerprint(instanceId);
    const waiting = (): Parcel[] => listParcels(folder).filter(({ agentKey }) => !wanted || agentKey === wanted);
    const result: FlushResult = { sent: 0, pending: 0, losses: [] };
    const delivery: Delivery = {
      server,
      deadline,
      signal,
      onSent: (count) => {
        result.sent += count;
      },
      onLoss: (loss) => result.losses.push(recordLoss(this.lossFile, loss)),
    };
    const parcels = waiting();
    for (const agentKey of new Set(parcels.map((parcel) => parcel.agentKey))) {
      const own = parcels.filter((parcel) => parcel.agentKey === agentKey);
      try {
        for (const load of inLoads(own, (parcel) => parcel)) await deliver(load, delivery);
      } catch (error) {
        if (!(error instanceof RequestError)) throw error;
        result.error = error;
        // An id that the server does not know holds up its own agent alone.
        if (error.code !== 'agent_not_found') break;
      }
    }
    return { ...result, pending: eventsIn(waiting()) };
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

  private adoptUnaddressed(server: Server, folder: string): void {
    const parcels = listParcels(join(this.root, UNADDRESSED));
    if (parcels.length === 0 || readLocalFile(this.dataDir)?.runnerToken !== server.token) return;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const parcel of parcels) moveParcel(parcel, folder);
  }

  /** Drops a tenth more than it must, so that a full spool does not report a loss at every event. */
  private makeRoom(older: Parcel[], newFiles: number, newBytes: number): Loss[] {
    let files = older.length + newFiles;
    let bytes = older.reduce((sum, parcel) => sum + parcel.bytes, newBytes);
    const exceeds = (share: number): boolean => files > this.bounds.files * share || bytes > this.bounds.bytes * share;
    if (!exceeds(1)) return [];
    const dropped: Parcel[] = [];
    for (const parcel of older.toSorted((a, b) => Number(b.routine) - Number(a.routine))) {
      if (!exceeds(0.9)) break;
      removeParcel(parcel);
      dropped.push(parcel);
      files--;
      bytes -= parcel.bytes;
    }
    if (dropped.length === 0) return [];
    const what = dropped.every((parcel) => parcel.routine) ? 'progress notes and snapshots' : 'events, of any type,';
    const reason = `The spool was full, so its oldest ${what} were dropped.`;
    return [recordLoss(this.lossFile, { kind: 'dropped', count: eventsIn(dropped), reason })];
  }
}
