import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { createServer, request as forward } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import type { PilotEvent } from '@muster/domain';
import { playDay } from '../../truth/play/play-day.ts';
import { startServer } from '../../truth/stage/server.ts';
import type { Stage } from '../harness/stage.ts';
import type { Script } from './fleet.ts';

/** The fields that must differ each time that a recording is played again. */
const IDS = new Set(['runId', 'continues', 'snapshotId', 'base']);

/** Plays a simulated day, and gives the requests in which each agent's hooks sent their events. */
async function recordDay(stage: Stage): Promise<PilotEvent[][][]> {
  const folder = stage.folder();
  chmodSync(folder, 0o755);
  const server = await startServer(folder);
  const sent = new Map<string, PilotEvent[][]>();
  const recorder = createServer(async (request, response) => {
    const { url = '', method, headers } = request;
    const body = await text(request);
    if (method === 'POST' && url.endsWith('/events'))
      sent.set(url, [...(sent.get(url) ?? []), JSON.parse(body).events]);
    forward(server.url + url, { method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode ?? 500, reply.headers)),
    ).end(body);
  }).listen(0, '127.0.0.1');
  await once(recorder, 'listening');
  const url = `http://127.0.0.1:${(recorder.address() as AddressInfo).port}`;
  const setting = {
    server: { ...server, url },
    plant: {},
    newHome: () => `${folder}/day`,
    signal: new AbortController().signal,
  };
  await playDay(setting, { seed: 1, length: stage.size(60, 20) }).finally(server.stop);
  recorder.close();
  return [...sent.values()];
}

/** A script in which every agent repeats the simulated agents' days, and the mean number of events in a request. */
export async function recordedScript(stage: Stage): Promise<{ script: Script; eventsEach: number }> {
  const days = await recordDay(stage);
  const texts = days.map((requests) => JSON.stringify(requests.flat().map(({ type, data }) => ({ type, data }))));
  function* script(seat: number): Generator<PilotEvent, never> {
    for (let lap = seat; ; lap++)
      yield* JSON.parse(texts[lap % texts.length] as string, (key, value) =>
        IDS.has(key) && typeof value === 'string' ? `${value}.${lap}` : value,
      );
  }
  return { script, eventsEach: Math.round(days.flat(2).length / days.flat().length) };
}
