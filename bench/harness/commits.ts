import { EventEmitter, once } from 'node:events';
import { PROJECTED_CHANNEL } from '@muster/db';
import type { Stage } from './stage.ts';

const PATIENCE_MS = 30_000;

/** When each position became visible, by the notice that Postgres delivers as a projection commits. */
export class Commits {
  private readonly heard: { position: number; at: number }[] = [];
  private readonly news = new EventEmitter();

  static async listen(stage: Stage, databaseUrl: string): Promise<Commits> {
    const commits = new Commits();
    const client = await stage.connect(databaseUrl);
    client.on('notification', ({ payload = '' }) => {
      const position = Number(payload.split(':')[1]);
      if (position > commits.position) commits.heard.push({ position, at: performance.now() });
      commits.news.emit('commit');
    });
    await client.query(`listen ${PROJECTED_CHANNEL}`);
    return commits;
  }

  /** On the clock of `performance.now`. */
  async visibleAt(position: number): Promise<number> {
    while (this.position < position) await once(this.news, 'commit', { signal: AbortSignal.timeout(PATIENCE_MS) });
    return this.heard[this.heard.findLastIndex((commit) => commit.position < position) + 1]?.at as number;
  }

  private get position(): number {
    return this.heard.at(-1)?.position ?? 0;
  }
}
