import { parseArgs } from 'node:util';
import type { WorkItemRef } from '@muster/domain';
import { findReferences, issueKey, type Repository } from './keys.ts';

const GH_OPTIONS = {
  repo: { type: 'string', short: 'R' },
  base: { type: 'string', short: 'b' },
  name: { type: 'string', short: 'n' },
  list: { type: 'boolean', short: 'l' },
  'branch-repo': { type: 'string' },
  'add-assignee': { type: 'string' },
  'add-label': { type: 'string' },
  'remove-label': { type: 'string' },
} as const;

/** The issue that a command takes up. Reading an issue is not taking it up. */
export function referenceInCommand(argv: string[], here: Repository): WorkItemRef | undefined {
  if (argv[0] !== 'gh') return undefined;
  const { values, positionals } = parseArgs({ args: argv.slice(1), options: GH_OPTIONS, strict: false });
  const [subject, verb, target = '', ...others] = positionals;
  const takesUp = verb === 'develop' ? !values.list : verb === 'edit' && values['add-assignee'] === '@me';
  if (subject !== 'issue' || !takesUp || others.length > 0) return undefined;
  const number = /^#?([1-9]\d{0,8})$/.exec(target)?.[1];
  const repo = typeof values.repo === 'string' ? values.repo.split('/').slice(-2).join('/') : undefined;
  return number ? { key: issueKey(number, repo, here) } : findReferences(target, here)[0]?.item;
}
