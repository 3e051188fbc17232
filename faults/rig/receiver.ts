import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface Received {
  path: string;
  headers: Record<string, string>;
  body: string;
}

/** A webhook's other end, on loopback. It accepts everything until `answer` is replaced. */
export class Receiver {
  readonly received: Received[] = [];
  answer = (response: ServerResponse): unknown => response.end('ok');

  private readonly server = createServer(async (request, response) => {
    const body = await text(request).catch(() => undefined);
    if (body === undefined) return;
    this.received.push({ path: request.url ?? '', headers: request.headers as Record<string, string>, body });
    this.answer(response);
  });

  static async start(): Promise<Receiver> {
    const receiver = new Receiver();
    await once(receiver.server.listen(0, '127.0.0.1'), 'listening');
    return receiver;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  close(): void {
    this.server.close().closeAllConnections();
  }
}
