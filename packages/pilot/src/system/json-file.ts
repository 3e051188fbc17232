import { attempt } from './attempt.ts';
import { withLock } from './file-lock.ts';
import { readText, writeWhole } from './files.ts';

/** A record that several processes share. One that is missing or damaged starts afresh. */
export class JsonFile<Content> {
  constructor(
    private readonly file: string,
    private readonly initial: () => Content,
  ) {}

  read(): Content {
    return this.parse(readText(this.file));
  }

  write(content: Content): void {
    writeWhole(this.file, JSON.stringify(content));
  }

  /** Lets `change` alter the content while no other process can. */
  change<Result>(change: (content: Content) => Result): Promise<Result> {
    return withLock(this.file, () => {
      const before = readText(this.file);
      const content = this.parse(before);
      const result = change(content);
      const after = JSON.stringify(content);
      if (after !== before) writeWhole(this.file, after);
      return result;
    });
  }

  private parse(text = ''): Content {
    try {
      return JSON.parse(text);
    } catch {
      return this.initial();
    }
  }
}

/** Nothing for a file that is missing, damaged or unreadable. */
export const readJson = <Value>(file: string): Value | undefined =>
  attempt(() => JSON.parse(readText(file) ?? 'null') ?? undefined);
