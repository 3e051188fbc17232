import { mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../system/attempt.ts';
import { namesIn, writeWhole } from '../../system/files.ts';
import { fingerprint } from '../../system/fingerprint.ts';
import { readJson } from '../../system/json-file.ts';
import type { LoggedPush } from '../git/push-log.ts';

/** A time during which an agent may push: one call, or a run whose calls nobody sees. */
export interface Stretch {
  id: string;
  checkouts: string[];
  startedAt: number;
  /** `background`: its call has returned, and its command runs on. `program`: the whole run is one command. */
  kind: 'call' | 'background' | 'program' | 'run';
  /** Its command holds a `git push`. */
  typed?: boolean;
}

/** Who has recorded a push. */
export interface Credit {
  agent: string;
  stretch: string;
  /** `typed`: its command named the push. `doubted`: it recorded the push as perhaps another's. */
  basis: 'typed' | 'seen' | 'doubted';
}

/** A client gives up on a command after this long. A stretch that has not been heard of since is over. */
export const LONGEST_CALL_MS = 10 * 60_000;
/** No push is looked for further back than this, so older credits can go. */
export const REMEMBERED_MS = 7 * 86_400_000;

/**
 * Git's logs do not say who pushed. The agents of one machine therefore note here when they may be pushing, and which
 * pushes they have recorded. Nothing throws: without the ledger a push may be recorded twice, which beats never.
 */
export class PushLedger {
  private readonly stretches: string;
  private readonly credits: string;
  private readonly prefix: string;

  constructor(
    dataDir: string,
    readonly agent: string,
  ) {
    this.stretches = join(dataDir, 'pushes', 'open');
    this.credits = join(dataDir, 'pushes', 'recorded');
    this.prefix = `${fingerprint(agent)}-`;
  }

  /** Noting a stretch again shows that it still goes on. */
  note(stretch: Stretch): void {
    attempt(() => writeWhole(this.fileOf(stretch.id), JSON.stringify(stretch)));
  }

  find(id: string): Stretch | undefined {
    return readJson(this.fileOf(id));
  }

  end(id: string): void {
    attempt(() => rmSync(this.fileOf(id), { force: true }));
  }

  /** For an agent that has stopped. It is also the time to forget what no agent needs any more. */
  endAll(): void {
    for (const { id } of this.own()) this.end(id);
    this.forgetOld();
  }

  own(): Stretch[] {
    return this.files((name) => name.startsWith(this.prefix)).flatMap((file) => readJson<Stretch>(file) ?? []);
  }

  /** The commands of other agents that were running at a time, and have not ended. */
  rivalsAt(at: number): Stretch[] {
    return this.files((name) => !name.startsWith(this.prefix)).flatMap((file) => {
      const stretch = ageOf(file, at) < LONGEST_CALL_MS ? readJson<Stretch>(file) : undefined;
      // A push is timed in whole seconds.
      return stretch && ['call', 'program'].includes(stretch.kind) && stretch.startedAt < at + 1000 ? stretch : [];
    });
  }

  creditFor(push: LoggedPush): Credit | undefined {
    return readJson(this.creditFile(push));
  }

  /** Gives the credit that was there first, if one was. A typed credit replaces it. */
  credit(push: LoggedPush, stretch: string, basis: Credit['basis']): Credit | undefined {
    const credit = JSON.stringify({ agent: this.agent, stretch, basis });
    const earlier = this.creditFor(push);
    const written = attempt(() => {
      mkdirSync(this.credits, { recursive: true, mode: 0o700 });
      writeFileSync(this.creditFile(push), credit, { flag: basis === 'typed' ? 'w' : 'wx', mode: 0o600 });
      return true;
    });
    return written ? earlier : this.creditFor(push);
  }

  private forgetOld(): void {
    for (const folder of [this.stretches, this.credits]) {
      attempt(() => {
        const files = namesIn(folder).map((name) => join(folder, name));
        for (const file of files) if (ageOf(file, Date.now()) > REMEMBERED_MS) rmSync(file, { force: true });
      });
    }
  }

  private files(matches: (name: string) => boolean): string[] {
    const names = attempt(() => namesIn(this.stretches)) ?? [];
    return names.filter((name) => matches(name) && !name.endsWith('.tmp')).map((name) => join(this.stretches, name));
  }

  private fileOf(id: string): string {
    return join(this.stretches, this.prefix + fingerprint(id));
  }

  private creditFile({ common, tracking, to, at }: LoggedPush): string {
    return join(this.credits, fingerprint([common, tracking, to, at].join('\n')));
  }
}

const ageOf = (file: string, at: number): number => at - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0);
