import { existsSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Client, Happening, Payload, Session, Tool } from './client.ts';
import { commandsIn, commonPayload, hookEvent, noWorktreeTool, transcribe, understand } from './common-hooks.ts';

const RUNNING_TOTAL = /"total_token_usage":\{"input_tokens":(\d+),"output_tokens":(\d+)/g;

function toolFields(tool: Tool, cwd: string): Payload {
  switch (tool.kind) {
    case 'shell':
      return { tool_name: 'Bash', tool_input: { command: tool.command } };
    case 'read':
      return { tool_name: 'Bash', tool_input: { command: `cat ${relative(cwd, tool.path)}` } };
    case 'write': {
      const path = relative(cwd, tool.path);
      const header = existsSync(tool.path) ? `*** Update File: ${path}\n@@` : `*** Add File: ${path}`;
      return {
        tool_name: 'apply_patch',
        tool_input: { command: `*** Begin Patch\n${header}\n+${tool.content}*** End Patch\n` },
      };
    }
    case 'mcp':
      return { tool_name: `mcp__${tool.server}__${tool.name}`, tool_input: tool.input };
    case 'worktree':
      return noWorktreeTool();
  }
}

function payload(session: Session, happening: Happening): Payload | undefined {
  const turn = { turn_id: session.turnId, model: 'example-model', permission_mode: 'default' };
  switch (happening.kind) {
    case 'calling':
      return hookEvent(session, 'PreToolUse', {
        ...turn,
        ...toolFields(happening.tool, session.cwd),
        tool_use_id: `exec-${happening.callId}`,
      });
    case 'asking':
      return hookEvent(session, 'PermissionRequest', { ...turn, ...toolFields(happening.tool, session.cwd) });
    case 'called': {
      const { tool, outcome } = happening;
      const id = `exec-${happening.callId}`;
      // Codex gives a command's exit code only in its transcript.
      const entry = { type: 'event_msg', payload: { type: 'item_completed', item: { id, exit_code: outcome.code } } };
      transcribe(session.transcript, entry);
      const response =
        tool.kind === 'write' ? 'Exit code: 0\nWall time: 0 seconds\nOutput:\nSuccess.\n' : outcome.output;
      return hookEvent(session, 'PostToolUse', {
        ...turn,
        ...toolFields(tool, session.cwd),
        tool_response: response,
        tool_use_id: id,
      });
    }
    case 'requested': {
      const { model, input, cached, output } = happening;
      const last = { input_tokens: input, cached_input_tokens: cached, output_tokens: output };
      const [, read = 0, written = 0] =
        [...readFileSync(session.transcript, 'utf8').matchAll(RUNNING_TOTAL)].at(-1) ?? [];
      const total = { input_tokens: Number(read) + input, output_tokens: Number(written) + output };
      const count = { type: 'token_count', info: { total_token_usage: total, last_token_usage: last } };
      return transcribe(
        session.transcript,
        { type: 'turn_context', payload: { model } },
        { type: 'event_msg', payload: count },
      );
    }
    case 'interrupted':
      return hookEvent(session, 'Interrupt', turn);
    default:
      return commonPayload(session, happening, turn);
  }
}

export const codex: Client = {
  name: 'codex',
  entersWorktrees: false,
  hookCommands: (home, sent) => commandsIn(join(home, '.codex', 'hooks.json'), sent),
  payload,
  understand: (reply) => ({ ...understand(reply), halts: false }),
};
