import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Client, Happening, Payload, Session, Tool, Understood } from './client.ts';
import { commonPayload, hookEvent, noWorktreeTool, transcribe } from './common-hooks.ts';

// This stands for OpenCode and Muster's plugin together. The plugin has tests of its own.

function toolFields(tool: Tool): Payload {
  switch (tool.kind) {
    case 'shell':
      return { tool_name: 'bash', tool_input: { command: tool.command } };
    case 'write':
      return { tool_name: 'write', tool_input: { filePath: tool.path, content: tool.content } };
    case 'read':
      return { tool_name: 'read', tool_input: { filePath: tool.path } };
    case 'mcp':
      return { tool_name: `mcp__${tool.server}__${tool.name}`, tool_input: tool.input };
    case 'worktree':
      return noWorktreeTool();
  }
}

function payload(session: Session, happening: Happening): Payload | undefined {
  const call = 'tool' in happening ? { ...toolFields(happening.tool), tool_use_id: `call_${happening.callId}` } : {};
  switch (happening.kind) {
    case 'continued':
      return hookEvent(session, 'UserPromptSubmit', { prompt: happening.text });
    case 'calling':
      return hookEvent(session, 'PreToolUse', call);
    case 'asking':
      return hookEvent(session, 'PermissionRequest', call);
    case 'called': {
      const { tool, outcome } = happening;
      const response = { content: outcome.output, exit: tool.kind === 'shell' ? outcome.code : undefined };
      return hookEvent(session, 'PostToolUse', { ...call, tool_response: response });
    }
    case 'requested': {
      const { model, input, cached, output } = happening;
      const tokens = { input: input - cached, output: output - 1, reasoning: 1, cache: { read: cached, write: 0 } };
      return transcribe(session.transcript, { modelID: model, tokens, cost: 0 });
    }
    case 'interrupted':
      return hookEvent(session, 'StopFailure', { error: { name: 'MessageAbortedError' } });
    default:
      return commonPayload(session, happening, {});
  }
}

function understand(reply: string, { hook_event_name: event }: Payload): Understood {
  const { context = [], deny, halt, carryOn } = JSON.parse(reply.trim() || '{}');
  const text = event === 'PreToolUse' ? '' : context.join('\n\n');
  return { context: text || undefined, denial: deny, halts: halt !== undefined, next: carryOn };
}

export const opencode: Client = {
  name: 'opencode',
  entersWorktrees: false,
  hookCommands(home) {
    const loader = readFileSync(join(home, '.config', 'opencode', 'plugins', 'muster.js'), 'utf8');
    const words: string[] = JSON.parse(/"hook": (\[.*?\n {2}\])/s.exec(loader)?.[1] ?? '[]');
    return [words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(' ')];
  },
  payload,
  understand,
};
