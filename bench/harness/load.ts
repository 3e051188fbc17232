import { setTimeout as sleep } from 'node:timers/promises';
import { Connection, withConnection } from './connection.ts';
import { median } from './statistics.ts';

/** Each client sends its next request as soon as the last is answered. Gives the seconds until the last reply. */
export async function saturate(
  port: number,
  clients: (() => Buffer)[],
  durationMs: number,
): Promise<{ requests: number; seconds: number }> {
  const began = performance.now();
  let requests = 0;
  await Promise.all(
    clients.map((next) =>
      withConnection(port, async (connection) => {
        for (; performance.now() - began < durationMs; requests++) await connection.send(next());
      }),
    ),
  );
  return { requests, seconds: (performance.now() - began) / 1000 };
}

const MOST_CONNECTIONS = 512;

/**
 * Sends `count` requests on a fixed schedule, whether or not earlier ones were answered. Gives how many
 * milliseconds after its due time each was answered.
 */
export async function pace(
  port: number,
  { perSecond, count }: { perSecond: number; count: number },
  send: (connection: Connection, index: number) => Promise<unknown>,
): Promise<number[]> {
  const idle: Connection[] = [];
  const inFlight = new Set<Promise<unknown>>();
  const delays: number[] = [];
  let failure: unknown;
  // Racing all that are in flight would cost more than the server's work, and keep a backlog from clearing.
  let onAnswered = (): void => {};
  const began = performance.now();
  for (let index = 0; index < count && !failure; index++) {
    const due = began + (index * 1000) / perSecond;
    if (due > performance.now()) await sleep(due - performance.now());
    if (inFlight.size >= MOST_CONNECTIONS) await new Promise<void>((resolve) => (onAnswered = resolve));
    const connection = idle.shift() ?? new Connection(port);
    const sent: Promise<unknown> = send(connection, index)
      .catch((error) => (failure ??= error))
      .then(() => {
        delays.push(performance.now() - due);
        idle.push(connection);
        inFlight.delete(sent);
        onAnswered();
      });
    inFlight.add(sent);
  }
  await Promise.all(inFlight);
  for (const connection of idle) connection.close();
  if (failure) throw failure;
  return delays;
}

/** In milliseconds. `check` is not timed. */
export async function timeRequest(
  connection: Connection,
  request: Buffer,
  check: (body: string) => void,
): Promise<number> {
  const began = performance.now();
  const body = await connection.send(request);
  const ms = performance.now() - began;
  check(body);
  return ms;
}

/** The median of `count` requests in a row, in milliseconds. */
export function latency(port: number, request: Buffer, count: number, check: (body: string) => void): Promise<number> {
  return withConnection(port, async (connection) => {
    const times: number[] = [];
    while (times.length < count) times.push(await timeRequest(connection, request, check));
    return median(times);
  });
}
