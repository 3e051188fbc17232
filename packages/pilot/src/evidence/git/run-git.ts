/** Set while a git hook runs; they would point git at another repository than the folder asked about. */
export const REPOSITORY_OVERRIDES = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };

/** Reads from git without taking a lock. `deadline` is a time on the `Date.now()` clock. */
export async function runGit(
  dir: string,
  args: string[],
  deadline: number,
  encoding: BufferEncoding = 'utf8',
): Promise<string> {
  // Loaded only now, since the hook of a tool that reads starts no process.
  const { execFile } = await import('node:child_process');
  const options = {
    env: { ...process.env, ...REPOSITORY_OVERRIDES, LC_ALL: 'C' },
    timeout: Math.max(1, Math.ceil(deadline - Date.now())),
    encoding,
    killSignal: 'SIGKILL',
    maxBuffer: 256 * 1024 * 1024,
    windowsHide: true,
  } as const;
  return new Promise((resolve, reject) => {
    execFile('git', ['--no-optional-locks', '-C', dir, ...args], options, (error, stdout, stderr) => {
      if (!error) resolve(stdout);
      else if (error.code === 'ENOENT') reject(new Error('git is not installed, or not on PATH'));
      else if (error.killed) reject(new Error(`git ${args[0]} did not finish in ${options.timeout} ms`));
      else reject(new Error(Buffer.from(stderr, encoding).toString().trim() || error.message));
    });
  });
}

export const lines = (output: string): string[] => output.split('\n').filter(Boolean);
