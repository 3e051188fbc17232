import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

/** The network between Muster and a server: a TCP relay that can be cut, silenced, closed and pointed elsewhere. */
export class Relay {
  private readonly sockets = new Set<Socket>();
  private readonly silenced = new WeakSet<Socket>();
  private readonly server = createServer({ noDelay: true }, (socket) => this.join(socket));
  private refusing = false;

  private constructor(private target: URL) {}

  static async to(url: string): Promise<Relay> {
    const relay = new Relay(new URL(url));
    await once(relay.server.listen(0, '127.0.0.1'), 'listening');
    return relay;
  }

  /** The target's URL, by way of the relay. */
  get url(): string {
    const { port } = this.server.address() as AddressInfo;
    return Object.assign(new URL(this.target), { host: `127.0.0.1:${port}` }).href;
  }

  /** Resets every connection, whatever it is in the middle of. */
  cut(): void {
    for (const socket of this.sockets) socket.destroy();
  }

  /** Every open connection stops carrying anything, and neither end is told. New ones work. */
  silence(): void {
    for (const socket of this.sockets) {
      this.silenced.add(socket);
      socket.unpipe().resume();
    }
  }

  refuse(): void {
    this.refusing = true;
    this.cut();
  }

  admit(url?: string): void {
    if (url) this.target = new URL(url);
    this.refusing = false;
  }

  close(): void {
    this.refuse();
    this.server.close();
  }

  private join(client: Socket): void {
    if (this.refusing) return void client.destroy();
    const server = connect({ host: this.target.hostname, port: Number(this.target.port || 5432), noDelay: true });
    for (const [from, to] of [
      [client, server],
      [server, client],
    ] as const) {
      this.sockets.add(from);
      from.on('error', () => {}).pipe(to);
      from.on('close', () => {
        this.sockets.delete(from);
        if (!this.silenced.has(from)) to.destroySoon();
      });
    }
  }
}
