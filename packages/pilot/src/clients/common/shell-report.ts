import type { CallEnding } from '../../evidence/calls/tool-call.ts';
import { asRecord, asText } from '../../system/loose-json.ts';
import { outputOf, tailOf } from './tool-calls.ts';

// Gemini CLI and Qwen Code, which began as its fork, tell the model of a command in labelled lines after its output.

const LABELLED_ENDING =
  /(?:\n(?:Error|Exit Code|Signal|Background PIDs): .*)*\nProcess Group PGID: .*(?:\n<\/untrusted_context>)?\s*$/;

/** `report` is the tool's `llmContent`. A command that was cancelled or sent to the background has no such lines. */
export function exitCodeInReport(report: unknown, shown?: unknown): number | undefined {
  const [ending] = LABELLED_ENDING.exec(tailOf(report)) ?? [];
  if (!ending || /\n(?:Error|Signal): (?!\(none\))/.test(ending)) return undefined;
  const [, line, code] = /.*\n(Exit Code: (.*?))\n/s.exec(ending) ?? [];
  // Gemini CLI leaves out a code of 0, so the command's own last line could pass for one.
  if (line && tailOf(shown).trimEnd().endsWith(line)) return undefined;
  if (code === undefined) return 0;
  return /^\d+$/.test(code) ? Number(code) : undefined;
}

/** A `tool_response`: what the model is told, what the person is shown, and any error. */
export function endingOfResponse(response: unknown, isShell: boolean): CallEnding {
  const { llmContent, returnDisplay, error } = asRecord(response);
  return {
    succeeded: !error,
    output: asText(returnDisplay) ?? outputOf(llmContent),
    exitCode: isShell ? exitCodeInReport(llmContent, returnDisplay) : undefined,
  };
}
