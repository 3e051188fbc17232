import { request, type Server } from '@muster/pilot';
import { printable } from '../terminal/printable.ts';

export interface ToolResult {
  success: boolean;
  content: string;
}

/** Longer than the longest wait that a tool takes. */
const TIMEOUT_MS = 630_000;

export function callTool(server: Server, name: string, args: object, timeoutMs = TIMEOUT_MS): Promise<ToolResult> {
  return request(server, 'POST', `/v1/tools/${encodeURIComponent(name)}`, { body: args, timeoutMs });
}

/** The parsed `content`. A refusal becomes an error. */
export function contentOf<Reply>({ success, content }: ToolResult): Reply {
  const reply = JSON.parse(content);
  if (success) return reply;
  const { message, candidates = [], candidatesOmitted } = reply;
  const choices = [...candidates, ...(candidatesOmitted ? [`and ${candidatesOmitted} more`] : [])];
  throw new Error([message, ...choices.map((choice) => `  ${choice}`)].map(printable).join('\n'));
}
