import { readFileSync } from 'node:fs';
import type { Happening, Payload, Session } from './client.ts';

// Claude Code and Codex agree on the shape of their settings, of their replies and of half their payloads.

type Settings = { hooks?: Record<string, { hooks: { command: string }[] }[]> };

export function commandsIn(settingsFile: string, payload: Payload): string[] {
  const { hooks }: Settings = JSON.parse(readFileSync(settingsFile, 'utf8'));
  return (hooks?.[String(payload.hook_event_name)] ?? []).flatMap((group) => group.hooks.map(({ command }) => command));
}

export const blocksStop = (reply: string): boolean => reply.trim() !== '' && JSON.parse(reply).decision === 'block';

export const hookEvent = (session: Session, name: string, fields: Payload): Payload => ({
  session_id: session.id,
  transcript_path: session.transcript,
  cwd: session.cwd,
  hook_event_name: name,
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
    case 'closed':
      return hookEvent(session, 'SessionEnd', { reason: 'other' });
    default:
      return undefined;
  }
}
