import type { ActKind } from '@muster/domain';
import { asText } from '../../system/loose-json.ts';
import { WORK_OUTCOMES, type WorkEvent, workEvent } from '../acts/declared-work.ts';
import { isTrunk } from '../acts/push-targets.ts';
import type { Act } from '../acts/record.ts';
import type { McpCall } from './tool-call.ts';

const PULL_REQUEST_TOOLS = new Map<string, ActKind>([
  ['merge_pull_request', 'pr.merge'],
  ['create_pull_request', 'pr.open'],
]);
/** Each commits straight to a branch of the remote. Other servers use these names too, but name no branch. */
const PUSHING_TOOLS = new Set(['push_files', 'create_or_update_file', 'delete_file']);

/** The acts of a tool of GitHub's MCP server, which needs no shell. */
export function mcpActs({ tool: name, input }: McpCall, ok: true | null): Act[] {
  const { owner, repo, pullNumber = input.pull_number } = input;
  const repository = [owner, repo].filter(asText).join('/');
  const branch = asText(input.branch);
  if (PUSHING_TOOLS.has(name) && repository && branch) {
    return [{ kind: isTrunk(branch) ? 'push.trunk' : 'push', ok, summary: `${name} to ${repository} ${branch}` }];
  }
  const kind = PULL_REQUEST_TOOLS.get(name);
  return kind ? [{ kind, ok, summary: `${name} ${[repository, pullNumber].filter(Boolean).join('#')}`.trim() }] : [];
}

/** What a call of Muster's own `report_work` says. */
export function workReported({ tool, input }: McpCall): WorkEvent[] {
  const key = typeof input.key === 'number' ? `#${input.key}` : asText(input.key);
  if (tool !== 'report_work' || !key) return [];
  const outcome = WORK_OUTCOMES.find((known) => known === input.outcome);
  return [workEvent(key, { title: asText(input.title), url: asText(input.url), outcome })];
}
