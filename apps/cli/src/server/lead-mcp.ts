import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { buildMcpServer, type CallTool, type ToolResult } from '@muster/api/mcp';
import { Refusal } from '@muster/domain';
import { writeRefusal } from '@muster/payload';
import { locateServer, RequestError, request } from '@muster/pilot';

/** Beyond the longest wait that a tool takes. */
const TIMEOUT_MS = 660_000;

export interface ClientHabits {
  ceiling?: number;
  ignoreArgument?: string;
}

/** Finds the server anew for each call, since it may have started, or changed its port, after the client did. */
const callOverRest =
  ({ ceiling, ignoreArgument }: ClientHabits): CallTool =>
  async (name, args, signal) => {
    const body = Object.fromEntries(Object.entries(args ?? {}).filter(([key]) => key !== ignoreArgument));
    try {
      const route = `/v1/tools/${encodeURIComponent(name)}${ceiling ? `?ceiling=${ceiling}` : ''}`;
      return await request<ToolResult>(locateServer('lead'), 'POST', route, { body, signal, timeoutMs: TIMEOUT_MS });
    } catch (error) {
      const code = error instanceof RequestError ? error.code : 'unreachable';
      return { success: false, content: writeRefusal(new Refusal(code, (error as Error).message)) };
    }
  };

export function serveLeadMcp(client: ClientHabits): void {
  serveStdio(() => buildMcpServer(callOverRest(client)));
}
