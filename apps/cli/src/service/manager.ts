import { spawnSync } from 'node:child_process';

export type CommandLine = [program: string, ...args: string[]];

/** What a service manager is asked to keep running. */
export interface Job {
  command: CommandLine;
  env: Record<string, string>;
}

export interface JobState {
  running: boolean;
  /** In the manager's words. */
  detail: string;
  /** Why it would not outlive a logout or a reboot. */
  gap?: { cause: string; remedy: string };
}

/** systemd or launchd, for the current user. */
export interface Manager {
  name: string;
  file: string;
  define(job: Job): string;
  /** An environment variable, as `define` writes it. */
  variable(name: string, value: string): string;
  /** Fails where the manager cannot be reached. */
  probe: CommandLine;
  /** They start the job from its file, or start it anew. */
  start: CommandLine[];
  stop: CommandLine[];
  /** For after the file is gone. */
  forget: CommandLine[];
  /** It may need rights that the user lacks, and `state` then says so. */
  outliveLogout?: CommandLine;
  state(): JobState;
}

export function run([program, ...args]: CommandLine): { ok: boolean; output: string } {
  const { status, stdout, stderr, error } = spawnSync(program, args, { encoding: 'utf8', timeout: 90_000 });
  const ok = status === 0;
  return { ok, output: (error?.message ?? (ok ? stdout : stderr || stdout)).trim() };
}
