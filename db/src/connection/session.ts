import type { Socket } from 'node:net';
import pg from 'pg';
import { backendOf, requireSessionMode } from './pooler.ts';
import { watchForSilence } from './silence.ts';
import { withPsqlTls } from './tls.ts';

const CONNECT_TIMEOUT_MS = 5000;

export type Settings = Record<string, string | number>;

/** What Muster's SQL and the driver rely on, whatever defaults the database or the role was given. */
const ASSUMED: Settings = {
  default_transaction_isolation: 'read committed',
  datestyle: 'ISO',
  extra_float_digits: 1,
  standard_conforming_strings: 'on',
  idle_session_timeout: 0,
  // Frees the slot of a client that vanished.
  tcp_keepalives_idle: 60,
};

export interface SessionConfig extends pg.ClientConfig {
  connectionString: string;
  /** Set after connecting, since a pooler refuses them as startup parameters. */
  settings?: Settings;
}

/** Every lasting connection to Postgres: the pools', the listener's and the queue's. */
export class Session extends pg.Client {
  declare readonly processID: number;
  declare readonly readyForQuery: boolean;
  private readonly url: string;
  private readonly settings: Settings;

  constructor(config?: pg.ClientConfig) {
    const { connectionString, settings } = config as SessionConfig;
    const url = withPsqlTls(connectionString);
    super({ keepAlive: true, connectionTimeoutMillis: CONNECT_TIMEOUT_MS, ...config, connectionString: url });
    this.url = url;
    // A time limit that the URL itself sets stays as it is.
    const unset = Object.entries(settings ?? {}).filter(([name]) => !(name.endsWith('_timeout') && url.includes(name)));
    this.settings = { ...ASSUMED, ...Object.fromEntries(unset) };
    // A dropped connection is reported to its next query; with no listener it would end the process.
    this.on('error', () => {});
  }

  override connect(): Promise<pg.Client>;
  override connect(done: (error: Error) => void): void;
  override connect(done?: (error: Error) => void): Promise<pg.Client> | undefined {
    const ready = super.connect().then(() => this.prepare());
    // Left open, as the driver leaves it when it cannot answer a challenge, the socket would keep the process alive.
    ready.catch(() => this.connection.stream.destroy());
    if (!done) return ready;
    ready.then(() => (done as () => void)(), done);
  }

  private async prepare(): Promise<pg.Client> {
    const socket = this.connection.stream as Socket;
    const impatience = setTimeout(() => socket.destroy(new Error('no answer to a new session')), CONNECT_TIMEOUT_MS);
    try {
      const pid = await backendOf(this);
      // A pooler makes up the pid that it gives a client.
      if (pid !== this.processID) await requireSessionMode(this.url, this, pid);
      const { rows } = await this.query(
        `select (select extract(epoch from backend_start)::text from pg_stat_get_activity(pg_backend_pid())) as started,
           count(set_config(key, value, false)) from json_each_text($1)`,
        [JSON.stringify(this.settings)],
      );
      watchForSilence({
        url: this.url,
        socket,
        pid,
        started: rows[0].started,
        awaitsAnswer: () => !this.readyForQuery,
      });
      return this;
    } finally {
      clearTimeout(impatience);
    }
  }
}

export function openPool(config: SessionConfig & pg.PoolConfig): pg.Pool {
  return new pg.Pool({ connectionTimeoutMillis: CONNECT_TIMEOUT_MS, ...config, Client: Session }).on('error', () => {});
}
