import { appendFileSync, existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Client, Happening, Payload, Session, Tool } from './client.ts';
import { blocksStop, commandsIn, commonPayload, hookEvent } from './common-hooks.ts';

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
    case 'worktree':
      throw new Error('Codex has no tool that enters a worktree.');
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
      appendFileSync(session.transcript, `${JSON.stringify(entry)}\n`);
      const response =
        tool.kind === 'write' ? 'Exit code: 0\nWall time: 0 seconds\nOutput:\nSuccess.\n' : outcome.output;
      return hookEvent(session, 'PostToolUse', {
        ...turn,
        ...toolFields(tool, session.cwd),
        tool_response: response,
        tool_use_id: id,
      });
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
  carriesOn: blocksStop,
};
