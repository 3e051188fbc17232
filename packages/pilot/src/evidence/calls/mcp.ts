import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { ActKind } from '@muster/domain';
import { asRecord, asText } from '../../system/loose-json.ts';
import { type Act, actOf } from '../acts/act.ts';
import { WORK_OUTCOMES, type WorkEvent, workEvent } from '../acts/declared-work.ts';
import { pullRequestsIn } from '../acts/forge-acts.ts';
import { isTrunk } from '../acts/push-targets.ts';
import { quoteForShell } from '../shell/arguments.ts';
import type { CallEnding, McpCall } from './tool-call.ts';

const PULL_REQUEST_TOOLS = new Map<string, ActKind>([
  ['merge_pull_request', 'pr.merge'],
  ['merge_merge_request', 'pr.merge'],
  ['create_pull_request', 'pr.open'],
  ['create_merge_request', 'pr.open'],
]);
/** Each commits straight to a branch of the remote. Other servers use these names too, but name no branch. */
const PUSHING_TOOLS = new Set(['push_files', 'create_or_update_file', 'delete_file']);

/** The acts of a tool of a forge's MCP server, which needs no shell. */
export function mcpActs({ tool: name, input }: McpCall, { succeeded, output }: CallEnding): Act[] {
  const { owner, pullNumber = input.pull_number ?? input.merge_request_iid } = input;
  const repo = [owner, input.repo].filter(asText).join('/');
  const ref = asText(input.branch);
  const ok = succeeded || null;
  if (PUSHING_TOOLS.has(name) && repo && ref) {
    const summary = `${name} to ${repo} ${ref}`;
    return [actOf({ kind: isTrunk(ref) ? 'push.trunk' : 'push', summary, repo, ref }, ok, undefined)];
  }
  const kind = PULL_REQUEST_TOOLS.get(name);
  if (!kind) return [];
  const summary = `${name} ${[repo, pullNumber].filter(Boolean).join('#')}`.trim();
  const number = /^\d{1,9}$/.test(String(pullNumber)) ? Number(pullNumber) : undefined;
  // The reply may quote a body that names other pull requests, but its own address comes first.
  const [opened] = kind === 'pr.open' && ok ? pullRequestsIn(output) : [];
  const head = asText(input.head ?? input.source_branch)?.replace(/^.*:/, '');
  // GitLab's tool may only schedule the merge.
  const isProven = name !== 'merge_merge_request';
  return [actOf({ kind, summary, repo, number, ref: head, ...opened }, isProven ? ok : null, undefined)];
}

const MOST_VALUES = 200;
const SCRIPT_KEY = /^(?:script|commands?|cmds?|(?:shell_?)?command_?(?:line)?|cmdline|keys)$/i;
const FOLDER_KEY = /(?:path|dir|directory|folder|cwd|repo|repository|root)$/i;

/** The texts in a tool's input, at any depth, whose keys match. */
function textsAt(key: RegExp, input: unknown): string[] {
  const entries = Object.entries(asRecord(input)).slice(0, MOST_VALUES);
  const texts: string[] = [];
  for (const [name, value] of entries) {
    if (typeof value === 'string' && key.test(name)) texts.push(value);
    const inner = Object.entries(asRecord(value)).slice(0, MOST_VALUES - entries.length);
    entries.push(...inner.map(([own, each]): [string, unknown] => [Array.isArray(value) ? name : own, each]));
  }
  return texts;
}

/** The folders that a tool's input names. */
export const foldersOfTool = ({ input }: McpCall, cwd: string): string[] =>
  textsAt(FOLDER_KEY, input)
    .map((path) => resolve(cwd, path))
    .filter(existsSync);

/** What a tool seems about to run, for the guard alone: git's log says afterwards what it did. */
export function commandsOfTool({ tool, input }: McpCall): string | undefined {
  const [folder = '.'] = textsAt(FOLDER_KEY, input);
  if (!/(?:^|_)git[_-]?push$/i.test(tool)) return asText(textsAt(SCRIPT_KEY, input).join('\n'));
  const branch = asText(input.refspec ?? input.branch ?? input.branch_name);
  const target = asText(input.remoteBranch ?? input.remote_branch);
  const refspec = target ? `${branch ?? 'HEAD'}:${target}` : branch;
  const aim = refspec ? [asText(input.remote) ?? 'origin', refspec] : [];
  return ['git', '-C', folder, 'push', ...(input.force ? ['--force'] : []), ...aim].map(quoteForShell).join(' ');
}

/** What a call of Muster's own `report_work` says. */
export function workReported({ tool, input }: McpCall): WorkEvent[] {
  const key = typeof input.key === 'number' ? `#${input.key}` : asText(input.key);
  if (tool !== 'report_work' || !key) return [];
  const outcome = WORK_OUTCOMES.find((known) => known === input.outcome);
  return [workEvent(key, { title: asText(input.title), url: asText(input.url), outcome })];
}
