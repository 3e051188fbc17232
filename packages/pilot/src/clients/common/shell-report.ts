import type { CallEnding } from '../../evidence/calls/tool-call.ts';
import { asRecord, asText } from '../../system/loose-json.ts';
import type { Payload } from './client.ts';
import { digestOf } from './hook-format.ts';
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

/** A process's id differs each time, and would hide that a result is the same. */
const withoutProcessIds = (report: unknown): unknown =>
  typeof report === 'string' ? report.replace(/^(?:Process Group PGID|Background PIDs): .*/gm, '') : report;

/** A response holds what the model is told, what the person is shown, and any error. A failure has only its `error`. */
export function endingOfReport(
  { tool_input: input, tool_response: response, error }: Payload,
  isShell: boolean,
): CallEnding {
  const { llmContent: report = error, returnDisplay: shown, error: failure = error } = asRecord(response);
  return {
    succeeded: !failure,
    output: asText(shown) ?? outputOf(report),
    exitCode: isShell ? exitCodeInReport(report, shown) : undefined,
    digest: digestOf(input, withoutProcessIds(report)),
  };
}
