import type { ActKind } from '@muster/domain';
import { asText, type ToolCall } from '../../clients/common/hook-payload.ts';
import type { Act } from '../acts/index.ts';
import { isTrunk } from '../acts/push-targets.ts';
import { mcpName } from './tool-call.ts';

const PULL_REQUEST_TOOLS = new Map<string | undefined, ActKind>([
  ['merge_pull_request', 'pr.merge'],
  ['create_pull_request', 'pr.open'],
]);
/** Each commits straight to a branch of the remote. Other servers use these names too, but name no branch. */
const PUSHING_TOOLS = new Set<string | undefined>(['push_files', 'create_or_update_file', 'delete_file']);

/** The acts of a tool of GitHub's MCP server, which needs no shell. */
export function toolActs(tool: ToolCall, ok: true | null): Act[] {
  const name = mcpName(tool);
  const { owner, repo, pullNumber = tool.input.pull_number } = tool.input;
  const repository = [owner, repo].filter(asText).join('/');
  const branch = asText(tool.input.branch);
  if (PUSHING_TOOLS.has(name) && repository && branch) {
    return [{ kind: isTrunk(branch) ? 'push.trunk' : 'push', ok, summary: `${name} to ${repository} ${branch}` }];
  }
  const kind = PULL_REQUEST_TOOLS.get(name);
  return kind ? [{ kind, ok, summary: `${name} ${[repository, pullNumber].filter(Boolean).join('#')}`.trim() }] : [];
}
