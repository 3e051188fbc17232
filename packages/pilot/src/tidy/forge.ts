import { execFile } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { cleanProse } from '@muster/domain';
import { writeWhole } from '../system/files.ts';
import { readJson } from '../system/json-file.ts';
import { asRecords } from '../system/loose-json.ts';

export interface PullRequest {
  number: number;
  url: string;
  state: 'open' | 'merged' | 'closed';
  checks?: 'passing' | 'failing' | 'pending';
  /** The branch that it would be merged into. */
  base: string;
  /** Its head, and its first hundred commits. */
  commits: string[];
}

const PATIENCE_MS = 5000;
const REST_MS = 15 * 60_000;
const FIELDS = 'number,url,state,baseRefName,headRefOid,commits,statusCheckRollup';
const STATES = ['open', 'merged', 'closed'] as const;
const FAILED = ['FAILURE', 'ERROR', 'TIMED_OUT', 'CANCELLED', 'ACTION_REQUIRED', 'STARTUP_FAILURE'];
const PASSED = ['SUCCESS', 'NEUTRAL', 'SKIPPED'];

const TROUBLES = {
  missing: 'gh is not installed, or not on PATH.',
  signed_out: 'gh is signed out. Run `gh auth login`.',
  limited: "gh has reached GitHub's rate limit.",
  hung: 'gh did not answer in time.',
  elsewhere: 'The repository is on no host that gh knows.',
  failed: 'gh failed:',
};

class ForgeError extends Error {
  constructor(
    readonly kind: keyof typeof TROUBLES,
    detail = '',
  ) {
    super(`${TROUBLES[kind]} ${cleanProse(detail, 300)}`.trim());
  }
}

function troubleIn(stderr: string): ForgeError {
  if (/none of the git remotes|no git remotes/i.test(stderr)) return new ForgeError('elsewhere');
  if (/rate limit/i.test(stderr)) return new ForgeError('limited');
  if (/gh auth login|GH_TOKEN|HTTP 401/.test(stderr)) return new ForgeError('signed_out');
  return new ForgeError('failed', stderr.trim().split('\n')[0]);
}

interface ForgeOptions {
  env?: NodeJS.ProcessEnv;
  patienceMs?: number;
  signal?: AbortSignal;
}

/** GitHub, through the user's own `gh`, for the length of one look. No hook may use it. */
export class Forge {
  /** Why some pull requests could not be read. */
  trouble: string | undefined;
  private readonly env: NodeJS.ProcessEnv;
  private readonly troubleFile: string;
  private readonly answers = new Map<string, PullRequest[]>();
  private readonly silentIn = new Set<string>();
  private givenUp: boolean;

  constructor(
    dataDir: string,
    private readonly options: ForgeOptions = {},
  ) {
    this.env = options.env ?? process.env;
    this.troubleFile = join(dataDir, 'forge.json');
    const last = this.isOff ? undefined : this.lastTrouble();
    const resting =
      last && (last.kind === 'hung' || last.kind === 'limited') && Math.abs(Date.now() - last.at) < REST_MS;
    if (resting) this.trouble = last.message;
    this.givenUp = this.isOff || resting === true;
  }

  private get isOff(): boolean {
    return ['off', '0', 'false'].includes(this.env.MUSTER_FORGE?.trim().toLowerCase() ?? '');
  }

  /** The newest pull requests from a branch of that name, in anyone's fork. Nothing where gh cannot say. */
  async pullRequests(checkout: string, branch: string): Promise<PullRequest[] | undefined> {
    const key = `${checkout}\n${branch}`;
    if (this.answers.has(key) || this.givenUp || this.silentIn.has(checkout)) return this.answers.get(key);
    try {
      const listing = await this.gh(checkout, [
        'pr',
        'list',
        '--state=all',
        '--limit=5',
        `--head=${branch}`,
        `--json=${FIELDS}`,
      ]);
      this.answers.set(key, asRecords(JSON.parse(listing)).flatMap(readPullRequest));
      if (!this.trouble) rmSync(this.troubleFile, { force: true });
    } catch (error) {
      this.silentIn.add(checkout);
      if (!this.options.signal?.aborted)
        this.note(error instanceof ForgeError ? error : new ForgeError('failed', String(error)));
    }
    return this.answers.get(key);
  }

  /** A sentence or two for `muster doctor`. The last look may have had another PATH, as a service does. */
  async diagnose(): Promise<string> {
    if (this.isOff) return 'MUSTER_FORGE is off, so pull requests are not read.';
    try {
      await this.gh(process.cwd(), ['api', 'graphql', '--raw-field=query={viewer{login}}']);
    } catch (error) {
      return `${(error as Error).message} Pull requests are not read, and git's evidence stands.`;
    }
    const last = this.lastTrouble();
    return last ? `gh answers now, but not at ${new Date(last.at).toISOString()}: ${last.message}` : 'gh is signed in.';
  }

  private note({ kind, message }: ForgeError): void {
    if (kind === 'elsewhere') return;
    this.trouble = message;
    // Any other failure may be this repository's alone.
    if (kind !== 'failed') this.givenUp = true;
    writeWhole(this.troubleFile, JSON.stringify({ kind, message, at: Date.now() }));
  }

  private lastTrouble(): { kind: ForgeError['kind']; message: string; at: number } | undefined {
    return readJson(this.troubleFile);
  }

  private gh(cwd: string, args: string[]): Promise<string> {
    const { patienceMs: timeout = PATIENCE_MS, signal } = this.options;
    // The first three would have it read another repository, or print for a person.
    const unset = { GH_REPO: undefined, GH_FORCE_TTY: undefined, CLICOLOR_FORCE: undefined };
    const env = { ...this.env, ...unset, GH_PROMPT_DISABLED: '1', GH_NO_UPDATE_NOTIFIER: '1' };
    const options = {
      cwd,
      env,
      timeout,
      signal,
      killSignal: 'SIGKILL',
      maxBuffer: 32 * 1024 * 1024,
      windowsHide: true,
    } as const;
    return new Promise((resolve, reject) => {
      execFile('gh', args, options, (error, stdout, stderr) => {
        if (!error) resolve(stdout);
        else if (error.code === 'ENOENT') reject(new ForgeError('missing'));
        else reject(error.killed ? new ForgeError('hung') : troubleIn(stderr || error.message));
      });
    });
  }
}

function readPullRequest(found: Record<string, unknown>): PullRequest[] {
  const { number, url, baseRefName, headRefOid } = found;
  const state = STATES.find((known) => known.toUpperCase() === found.state);
  if (!state || typeof number !== 'number') return [];
  const commits = [headRefOid, ...asRecords(found.commits).map(({ oid }) => oid)].map(String);
  return [
    { number, url: String(url), state, checks: checksOf(found.statusCheckRollup), base: String(baseRefName), commits },
  ];
}

/** A check that was run again is listed again, and only its newest run counts. */
function checksOf(rollup: unknown): PullRequest['checks'] {
  const runs = asRecords(rollup).sort((a, b) => startOf(a).localeCompare(startOf(b)));
  const newest = new Map(
    runs.map((run) => [`${run.workflowName} ${run.name ?? run.context}`, run.conclusion || run.state]),
  );
  const results = [...newest.values()].map(String);
  if (results.length === 0) return undefined;
  if (results.some((result) => FAILED.includes(result))) return 'failing';
  return results.every((result) => PASSED.includes(result)) ? 'passing' : 'pending';
}

/** gh gives the year 1 for a run that has not started, which is the newest of all. */
const startOf = ({ startedAt }: Record<string, unknown>): string => String(startedAt).replace(/^0001/, '9999');
