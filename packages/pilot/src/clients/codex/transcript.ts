import { entriesWith, linesSince } from '../common/transcript.ts';

interface CodexEntry {
  payload?: { type?: string; item?: { id?: string; exit_code?: unknown } };
}

/** Codex's hooks give no exit code, but its transcript has it by then, usually in the last few lines. */
export function codexExitCode(transcript: string | undefined, toolUseId: string): number | undefined {
  for (const maxBytes of [64 * 1024, 4 * 1024 * 1024]) {
    const { lines } = linesSince(transcript, 0, maxBytes);
    const code = entriesWith<CodexEntry>(lines, (line) => line.includes(toolUseId)).find(
      ({ payload }) => payload?.type === 'item_completed' && payload.item?.id === toolUseId,
    )?.payload?.item?.exit_code;
    if (typeof code === 'number') return code;
  }
  return undefined;
}
