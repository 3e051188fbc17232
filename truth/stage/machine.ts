import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { MUSTER_BIN } from '../../faults/rig/index.ts';
import type { Client, Outcome, Payload } from '../clients/index.ts';

const GIT_SETTINGS = `[user]
  name = Dev
  email = dev@example.com
[init]
  defaultBranch = main
[gc]
  auto = 0
[maintenance]
  auto = false
[alias]
  ship = push -q -u origin HEAD
`;

/** The scripts that people and agents run. A formatter's mark is never the same twice, so neither is a patch. */
const SCRIPTS = {
  ship: 'git push -q -u origin HEAD',
  reformat: 'for file in src/cart.js src/price.js; do echo "// formatted $1" >> $file; done',
  gh: 'echo https://github.com/acme/$(basename "$(git remote get-url origin)" .git)/pull/231',
};

/** A developer's computer: a home folder of its own, where Muster is connected as a user would connect it. */
export class Machine {
  private readonly env: NodeJS.ProcessEnv;
  private readonly hookEnv: NodeJS.ProcessEnv;

  constructor(
    readonly home: string,
    gitForHooks?: string,
  ) {
    const path = process.env.PATH;
    const env = {
      HOME: home,
      LANG: 'C.UTF-8',
      GIT_CONFIG_NOSYSTEM: '1',
      MUSTER_FORGE: 'off',
      MUSTER_DATA_DIR: join(home, 'data'),
    };
    this.env = { ...env, PATH: `${this.install('bin', SCRIPTS)}:${path}` };
    writeFileSync(join(home, '.gitconfig'), GIT_SETTINGS);
    this.hookEnv = { ...env, PATH: path };
    if (gitForHooks) {
      const git = `REAL_GIT='${this.must(home, 'command -v git').trim()}'\n${gitForHooks}`;
      this.hookEnv.PATH = `${this.install('planted', { git })}:${path}`;
    }
  }

  sh(cwd: string, script: string): Outcome {
    const { status, stdout } = spawnSync('sh', ['-c', `exec 2>&1\n${script}`], {
      cwd,
      env: this.env,
      encoding: 'utf8',
    });
    return { code: status ?? 1, output: stdout };
  }

  must(cwd: string, script: string): string {
    const { code, output } = this.sh(cwd, `set -e\n${script}`);
    if (code !== 0) throw new Error(`In ${cwd}, this failed:\n${script}\n${output}`);
    return output;
  }

  muster(...args: string[]): Promise<string> {
    return this.run([process.execPath, MUSTER_BIN, ...args], this.home, '');
  }

  /** Runs what the client's settings say, and gives the reply. */
  async hook(client: Client, cwd: string, payload: Payload): Promise<string> {
    let reply = '';
    for (const command of client.hookCommands(this.home, payload)) {
      reply += await this.run(['sh', '-c', command], cwd, JSON.stringify(payload));
    }
    return reply;
  }

  private async run([program, ...args]: [string, ...string[]], cwd: string, input: string): Promise<string> {
    const child = spawn(program, args, { cwd, env: this.hookEnv });
    child.stdin.on('error', () => {}).end(input);
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
    if (code !== 0) throw new Error(`${args.join(' ')} ended with ${code}: ${stderr}`);
    return stdout;
  }

  private install(name: string, scripts: Record<string, string>): string {
    const folder = join(this.home, name);
    mkdirSync(folder, { recursive: true });
    for (const [file, script] of Object.entries(scripts))
      writeFileSync(join(folder, file), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    return folder;
  }
}
