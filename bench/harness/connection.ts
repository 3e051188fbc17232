import { connect, type Socket } from 'node:net';

/** Encoded ahead of time, so that sending it costs the generator one write. */
export function encodeRequest(method: 'GET' | 'POST', path: string, token: string, body?: unknown): Buffer {
  const text = body === undefined ? '' : JSON.stringify(body);
  const content = text && `content-type: application/json\r\ncontent-length: ${Buffer.byteLength(text)}\r\n`;
  return Buffer.from(
    `${method} ${path} HTTP/1.1\r\nhost: 127.0.0.1\r\nauthorization: Bearer ${token}\r\n${content}\r\n${text}`,
  );
}

/**
 * One keep-alive connection to loopback, with one request in flight. It shares the cores with the servers, so it
 * reads no more of HTTP than Fastify's replies need: the status and the length.
 */
export class Connection {
  private readonly socket: Socket;
  private received: Buffer = Buffer.alloc(0);
  private waiting?: { resolve(body: string): void; reject(error: Error): void };

  constructor(port: number) {
    this.socket = connect({ host: '127.0.0.1', port, noDelay: true })
      .on('data', (chunk: Buffer) => this.receive(chunk))
      .on('error', (error) => this.waiting?.reject(error))
      .on('close', () => this.waiting?.reject(new Error('The connection closed before the reply.')));
  }

  /** Gives the body, and rejects any status but 2xx. */
  send(request: Buffer): Promise<string> {
    return new Promise((resolve, reject) => {
      this.waiting = { resolve, reject };
      this.socket.write(request, (error) => error && reject(error));
    });
  }

  close(): void {
    this.socket.destroy();
  }

  private receive(chunk: Buffer): void {
    const received = this.received.length === 0 ? chunk : Buffer.concat([this.received, chunk]);
    this.received = received;
    const headEnd = received.indexOf('\r\n\r\n');
    if (headEnd < 0) return;
    const head = received.toString('latin1', 0, headEnd);
    const end = headEnd + 4 + Number(/content-length: (\d+)/i.exec(head)?.[1] ?? 0);
    if (received.length < end) return;
    const { waiting } = this;
    const body = received.toString('utf8', headEnd + 4, end);
    [this.received, this.waiting] = [received.subarray(end), undefined];
    if (head.startsWith('HTTP/1.1 2')) waiting?.resolve(body);
    else waiting?.reject(new Error(`${head.split('\r\n')[0]}: ${body}`));
  }
}

export async function withConnection<Result>(
  port: number,
  use: (connection: Connection) => Promise<Result>,
): Promise<Result> {
  const connection = new Connection(port);
  return use(connection).finally(() => connection.close());
}

export async function sendOnce<Reply>(port: number, request: Buffer): Promise<Reply> {
  return JSON.parse(await withConnection(port, (connection) => connection.send(request)));
}
