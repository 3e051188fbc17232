import type { DirtyFile } from '@muster/domain';
import { pathFromBytes } from './file-names.ts';
import { runGit } from './run-git.ts';

export interface GitStatus {
  /** Absent on a detached HEAD. */
  branch?: string;
  /** Absent before the first commit. */
  head?: string;
  upstream?: string;
  ahead?: number;
  /** Tracked files come before untracked ones. */
  files: DirtyFile[];
}

export const STATUS_ARGS = ['status', '--porcelain=v2', '-z', '-uall', '--branch'];

/** By a record's first letter. */
const FIELDS_BEFORE_PATH: Record<string, number> = { '1': 8, '2': 9, u: 10, '?': 1 };

export async function readStatus(checkout: string, deadline: number): Promise<GitStatus> {
  const bytes = await runGit(checkout, STATUS_ARGS, deadline, 'latin1');
  return parseStatus(bytes.split('\0').map(pathFromBytes).join('\0'));
}

export function parseStatus(output: string): GitStatus {
  const headers = new Map<string, string>();
  // After `git rm --cached`, git lists one path twice.
  const files = new Map<string, DirtyFile>();
  const records = output.split('\0');
  for (let index = 0; index < records.length; index++) {
    const record = records[index] ?? '';
    const kind = record.charAt(0);
    if (kind === '#') headers.set(record.split(' ', 2)[1] ?? '', afterFields(record, 2));
    const skip = FIELDS_BEFORE_PATH[kind];
    if (skip === undefined) continue;
    const path = afterFields(record, skip);
    const from = kind === '2' ? records[++index] : undefined;
    const status = statusOf(kind, record.slice(2, 4));
    if (path) files.set(path, { path, status, ...(from && record.slice(2, 4).includes('R') && { from }) });
  }
  const unless = (key: string, placeholder: string): string | undefined =>
    headers.get(key) === placeholder ? undefined : headers.get(key);
  const ahead = /^\+(\d+)/.exec(headers.get('branch.ab') ?? '')?.[1];
  return {
    branch: unless('branch.head', '(detached)'),
    head: unless('branch.oid', '(initial)'),
    upstream: headers.get('branch.upstream'),
    ahead: ahead === undefined ? undefined : Number(ahead),
    files: [...files.values()],
  };
}

function afterFields(record: string, count: number): string {
  let start = 0;
  for (let field = 0; field < count; field++) {
    start = record.indexOf(' ', start) + 1;
    if (start === 0) return '';
  }
  return record.slice(start);
}

function statusOf(kind: string, states: string): DirtyFile['status'] {
  if (kind === '?') return 'untracked';
  if (kind === 'u') return 'conflicted';
  if (states.includes('D')) return 'deleted';
  if (states.includes('R')) return 'renamed';
  return /[AC]/.test(states) ? 'added' : 'modified';
}
