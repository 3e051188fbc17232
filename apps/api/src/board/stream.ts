import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { PassThrough, type Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseInput } from '@muster/domain';
import jsonPatch from 'fast-json-patch';
import { LRUCache } from 'lru-cache';
import { refusalFor } from '../http/problems.ts';
import type { Change, Failure, ViewName, Watch } from './replies.ts';
import type { View, ViewCall } from './view.ts';

const REST_MS = 1000;
const MOST_REST_MS = 5000;
/** The pause after a reading, in multiples of what it took, so that open boards never crowd a server. */
const REST_FACTOR = 10;
const PASSING = ['database_unavailable', 'not_ready', 'overloaded', 'internal_error'];

/** One reading of a view, as plain JSON. It is never changed, so streams may share it. */
interface Snapshot {
  value: object;
  chars: number;
  tookMs: number;
}

function failureOf(error: unknown, { log }: ViewCall): Failure {
  const { code, message, details } = refusalFor(error, log);
  return { code, detail: message, field: details.field as string | undefined, final: !PASSING.includes(code) };
}

/**
 * Pushes the changes of views. Each view is read again and compared with what its page holds, so a change arrives
 * whatever caused it: an event, a heartbeat that stopped, the clock, a rebuild. There is no backlog to lose.
 */
export class Streams {
  private readonly newest = new LRUCache<string, { begunAt: number; snapshot: Promise<Snapshot> }>({
    max: 100,
    ttl: MOST_REST_MS,
    ttlAutopurge: true,
  });
  /** What each page was last sent. A page whose version is not here is sent the whole. */
  private readonly held = new LRUCache<string, Snapshot>({
    maxSize: 32_000_000,
    sizeCalculation: ({ chars }) => chars,
    ttl: 120_000,
    ttlAutopurge: true,
  });

  constructor(private readonly views: Record<ViewName, View>) {}

  /** Server-sent events, until the caller leaves, the server stops, or `checkToken` fails. */
  open(watches: Watch[], call: ViewCall, checkToken: () => Promise<unknown>): Readable {
    const events = new PassThrough();
    const ended = new AbortController();
    const { signal } = ended;
    function end(): void {
      ended.abort();
      // A reader that has stopped reading would otherwise hold the connection for good.
      if (events.writableNeedDrain) events.destroy();
      else events.end();
    }
    async function send(change: Change): Promise<void> {
      await checkToken();
      signal.throwIfAborted();
      if (!events.write(`data: ${JSON.stringify(change)}\n\n`)) await once(events, 'drain', { signal });
    }
    async function guard(): Promise<void> {
      while (await sleep(REST_MS, true, { signal })) await checkToken();
    }
    call.signal.addEventListener('abort', end);
    if (call.signal.aborted) end();
    const following = watches.map((watch, index) => this.follow(watch, index, { ...call, signal }, send));
    Promise.all([guard(), ...following]).catch(end);
    return events;
  }

  private async follow(
    { name, query, version: resumed }: Watch,
    watch: number,
    call: ViewCall,
    send: (change: Change) => Promise<void>,
  ): Promise<void> {
    const view = this.views[name];
    const key = JSON.stringify([call.workspace.id, name, query]);
    let version = resumed;
    let held = this.held.get(`${key} ${version}`);
    let mustSpeak = true;
    for (let notBefore = performance.now(); ; ) {
      const read = await this.read(key, notBefore, () => view.read(parseInput(view.query, query, []), call)).catch(
        (error) => failureOf(error, call),
      );
      notBefore = performance.now();
      if ('code' in read) {
        await send({ watch, failure: read });
        if (read.final) return;
        mustSpeak = true;
      } else {
        const patch = held && jsonPatch.compare(held.value, read.value);
        if (mustSpeak || patch?.length) {
          this.held.delete(`${key} ${version}`);
          version = randomBytes(9).toString('base64url');
          this.held.set(`${key} ${version}`, read);
          await send(patch ? { watch, version, patch } : { watch, version, whole: read.value });
        }
        [held, mustSpeak] = [read, false];
      }
      const earned = 'code' in read ? 0 : Math.min(MOST_REST_MS, REST_FACTOR * read.tookMs);
      await sleep(Math.max(view.restMs ?? REST_MS, earned), undefined, { signal: call.signal });
    }
  }

  /** Boards that show the same view share a reading, if it began after their own last one ended. */
  private read(key: string, notBefore: number, readView: () => Promise<object>): Promise<Snapshot> {
    const shared = this.newest.get(key);
    if (shared && shared.begunAt >= notBefore) return shared.snapshot;
    const begunAt = performance.now();
    const snapshot = Promise.resolve()
      .then(readView)
      .then((reply) => {
        const json = JSON.stringify(reply);
        return { value: JSON.parse(json), chars: json.length, tookMs: performance.now() - begunAt };
      });
    this.newest.set(key, { begunAt, snapshot });
    return snapshot;
  }
}
