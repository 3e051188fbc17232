import { request, type Server } from '@muster/pilot';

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
  if (!success) throw new Error(reply.message);
  return reply;
}
