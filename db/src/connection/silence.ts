import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { onSideConnection } from './side-connection.ts';

const SWEEP_MS = 1000;
const SILENT_SWEEPS = 2;
/** For an answer that was on its way while Postgres was asked. */
const GRACE_MS = 500;

/** A connection, and the backend at its other end. */
export interface Line {
  url: string;
  socket: Socket;
  pid: number;
  /** Tells the backend from a later one with the same pid. */
  started: string;
  awaitsAnswer(): boolean;
}

const lines = new Map<Line, { bytes: number; silentSweeps: number }>();
let sweeping = false;

const trafficOf = ({ socket }: Line): number => socket.bytesRead + socket.bytesWritten - socket.writableLength;
const isSilent = (line: Line): boolean => line.awaitsAnswer() && lines.get(line)?.bytes === trafficOf(line);

/**
 * A firewall or a failover can drop a connection without closing it, which looks just like a slow query. So where an
 * answer is late, Postgres is asked on a new connection whether it is working on one.
 */
export function watchForSilence(line: Line): void {
  lines.set(line, { bytes: 0, silentSweeps: 0 });
  line.socket.once('close', () => lines.delete(line));
  if (!sweeping) void sweep();
}

async function sweep(): Promise<void> {
  for (sweeping = true; lines.size > 0; ) {
    await sleep(SWEEP_MS, undefined, { ref: false });
    const late: Line[] = [];
    for (const [line, seen] of lines) {
      seen.silentSweeps = isSilent(line) ? seen.silentSweeps + 1 : 0;
      seen.bytes = trafficOf(line);
      if (seen.silentSweeps >= SILENT_SWEEPS) late.push(line);
    }
    // Where Postgres cannot be asked, nothing is known, and the query's own time limit decides.
    for (const url of new Set(late.map((line) => line.url)))
      await dropDead(
        url,
        late.filter((line) => line.url === url),
      ).catch(() => {});
  }
  sweeping = false;
}

function dropDead(url: string, late: Line[]): Promise<void> {
  const backends = `pg_stat_activity join unnest($1::int[], $2::text[]) as line (pid, started) using (pid)
    where started = extract(epoch from backend_start)::text`;
  const keysOf = (some: Line[]): unknown[] => [some.map(({ pid }) => pid), some.map(({ started }) => started)];
  return onSideConnection(url, async (side) => {
    const { rows: working } = await side.query(`select pid from ${backends} and state not like 'idle%'`, keysOf(late));
    await sleep(GRACE_MS);
    const dead = late.filter((line) => isSilent(line) && !working.some(({ pid }) => pid === line.pid));
    if (dead.length === 0) return;
    // Whatever cut these has likely cut the idle ones too, and each would cost its next query the same wait.
    const idle = [...lines.keys()].filter((line) => line.url === url && !line.awaitsAnswer());
    for (const { socket } of [...dead, ...idle]) socket.destroy(new Error('the connection went silent'));
    // A backend that was cut off inside a transaction still holds its locks.
    await side.query(`select pg_terminate_backend(pid) from ${backends} and state like 'idle in%'`, keysOf(dead));
  });
}
