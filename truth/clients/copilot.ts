import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Client, Happening, Payload, Session, Tool } from './client.ts';
import { noWorktreeTool, transcribe, understand } from './common-hooks.ts';

function toolFields(tool: Tool): Payload {
  switch (tool.kind) {
    case 'shell':
      return { tool_name: 'Bash', tool_input: { command: tool.command, description: 'Run a command' } };
    case 'write':
      return { tool_name: 'Write', tool_input: { path: tool.path, file_text: tool.content } };
    case 'read':
      return { tool_name: 'Read', tool_input: { path: tool.path } };
    case 'mcp':
      return { tool_name: `${tool.server}-${tool.name}`, tool_input: tool.input };
    case 'worktree':
      return noWorktreeTool();
  }
}

function payload({ id, cwd, subagentId, ...session }: Session, happening: Happening): Payload | undefined {
  // Few payloads name the transcript, so it has to be where the client keeps it.
  const transcript = join(dirname(session.transcript), '.copilot', 'session-state', id, 'events.jsonl');
  const common = {
    cwd,
    timestamp: new Date().toISOString(),
    ...(subagentId && { agent_id: subagentId, parent_agent_id: id }),
  };
  const event = (name: string, fields: Payload): Payload => ({
    hook_event_name: name,
    session_id: subagentId ?? id,
    ...common,
    ...fields,
  });
  switch (happening.kind) {
    case 'opened':
      transcribe(transcript, { type: 'session.start' });
      return event('SessionStart', { source: happening.resumed ? 'resume' : 'new' });
    case 'prompted':
    case 'continued':
      return event('UserPromptSubmit', { prompt: happening.text });
    case 'calling':
      return event('PreToolUse', toolFields(happening.tool));
    case 'asking': {
      const { tool } = happening;
      const message = tool.kind === 'shell' ? `Run command: ${tool.command}` : 'Edit file';
      return {
        hook_event_name: 'Notification',
        sessionId: id,
        ...common,
        notification_type: 'permission_prompt',
        message,
      };
    }
    case 'called': {
      const { tool, outcome } = happening;
      const ending =
        tool.kind === 'shell' ? `\n<shellId: ${happening.callId} completed with exit code ${outcome.code}>` : '';
      const result = { result_type: 'success', text_result_for_llm: outcome.output.trim() + ending };
      return event('PostToolUse', { ...toolFields(tool), tool_result: result });
    }
    case 'requested': {
      const { model, input, cached, output } = happening;
      const usage = { model, inputTokens: input, cacheReadTokens: cached, outputTokens: output };
      return transcribe(transcript, { type: 'session.usage_record', data: { usage } });
    }
    case 'subagent-began':
      return { sessionId: id, ...common, agentName: 'general-purpose' };
    case 'subagent-ended':
      return event('SubagentStop', { session_id: id });
    case 'answered':
      transcribe(transcript, { type: 'assistant.message', data: { content: happening.text } });
      return event('Stop', { transcript_path: transcript, stop_reason: 'end_turn' });
    case 'closed':
      return event('SessionEnd', { reason: 'user_exit' });
    default:
      return undefined;
  }
}

export const copilot: Client = {
  name: 'copilot',
  entersWorktrees: false,
  hookCommands(home, { hook_event_name: event = 'SubagentStart' }) {
    const { hooks } = JSON.parse(readFileSync(join(home, '.copilot', 'hooks', 'muster.json'), 'utf8'));
    return (hooks[String(event)] ?? []).map(({ command }: { command: string }) => command);
  },
  payload,
  understand: (reply) => ({
    ...understand(reply),
    halts: false,
    context: JSON.parse(reply.trim() || '{}').additionalContext,
  }),
};
