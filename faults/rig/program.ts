import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';

const KEPT_OUTPUT_CHARS = 200_000;

const running = new Set<ChildProcess>();
process.once('exit', () => {
  for (const child of running) child.kill('SIGKILL');
});

/** A program that can be killed, frozen and started again. It ends with this process at the latest. */
export class Program {
  private child?: ChildProcess;
  private ended: Promise<unknown> = Promise.resolve();
  /** The end of all that it has printed. */
  output = '';

  constructor(
    readonly name: string,
    private readonly argv: [string, ...string[]],
    private readonly env: NodeJS.ProcessEnv,
    /** What it prints once it is up. */
    private readonly ready: RegExp,
  ) {}

  get alive(): boolean {
    return this.child !== undefined && running.has(this.child);
  }

  async start(): Promise<void> {
    const [command, ...args] = this.argv;
    const child = spawn(command, args, { env: this.env, stdio: ['ignore', 'pipe', 'pipe'] });
    this.child = child;
    running.add(child);
    this.ended = once(child, 'close').finally(() => running.delete(child));
    let greeting: string | undefined = '';
    await new Promise<void>((resolve, reject) => {
      const hear = (text: string): void => {
        this.output = (this.output + text).slice(-KEPT_OUTPUT_CHARS);
        if (greeting === undefined) return;
        greeting += text;
        if (!this.ready.test(greeting)) return;
        greeting = undefined;
        resolve();
      };
      for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', hear);
      const refuse = (cause: unknown): void => reject(new Error(`${this.name} did not start: ${cause}`));
      this.ended.then(() => refuse(greeting), refuse);
    });
  }

  signal(signal: NodeJS.Signals): void {
    this.child?.kill(signal);
  }

  /** Gives the exit code. */
  async stop(signal: NodeJS.Signals = 'SIGKILL'): Promise<number | null | undefined> {
    this.signal(signal);
    await this.ended.catch(() => {});
    return this.child?.exitCode;
  }
}
