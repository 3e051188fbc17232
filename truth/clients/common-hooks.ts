import { appendFileSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Happening, Payload, Session, Understood } from './client.ts';

// Most clients agree on the shape of their settings, of their replies and of half their payloads.

type Settings = { hooks?: Record<string, { hooks: { command: string }[] }[]> };

export function commandsIn(settingsFile: string, payload: Payload): string[] {
  const { hooks }: Settings = JSON.parse(readFileSync(settingsFile, 'utf8'));
  return (hooks?.[String(payload.hook_event_name)] ?? []).flatMap((group) => group.hooks.map(({ command }) => command));
}

export function understand(reply: string): Understood {
  const { decision, reason, hookSpecificOutput: specific = {}, ...rest } = JSON.parse(reply.trim() || '{}');
  return {
    context: specific.additionalContext,
    denial: specific.permissionDecision === 'deny' ? specific.permissionDecisionReason : undefined,
    halts: rest.continue === false,
    next: decision === 'block' ? reason : undefined,
  };
}

/** Gives nothing, since writing to a transcript runs no hook. */
export function transcribe(file: string, ...entries: object[]): undefined {
  mkdirSync(dirname(file), { recursive: true });
  appendFileSync(file, entries.map((entry) => `${JSON.stringify(entry)}\n`).join(''));
}

export function noWorktreeTool(): never {
  throw new Error('This client has no tool that enters a worktree.');
}

export const hookEvent = (session: Session, name: string, fields: Payload): Payload => ({
  session_id: session.id,
  transcript_path: session.transcript,
  cwd: session.cwd,
  hook_event_name: name,
  agent_id: session.subagentId,
  ...fields,
});

/** `turn` holds the fields that the client adds within a turn. */
export function commonPayload(session: Session, happening: Happening, turn: Payload): Payload | undefined {
  switch (happening.kind) {
    case 'opened':
      return hookEvent(session, 'SessionStart', { source: happening.resumed ? 'resume' : 'startup' });
    case 'prompted':
      return hookEvent(session, 'UserPromptSubmit', { ...turn, prompt: happening.text });
    case 'answered':
      return hookEvent(session, 'Stop', { ...turn, stop_hook_active: false, last_assistant_message: happening.text });
    case 'subagent-began':
      return hookEvent(session, 'SubagentStart', turn);
    case 'subagent-ended':
      return hookEvent(session, 'SubagentStop', turn);
    case 'closed':
      return hookEvent(session, 'SessionEnd', { reason: 'other' });
    default:
      return undefined;
  }
}
