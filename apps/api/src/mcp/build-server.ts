import { Server } from '@modelcontextprotocol/server';
import type { ToolResult } from '../tools/tool.ts';
import { VERSION } from '../version.ts';
import { INSTRUCTIONS, TOOL_LIST } from './describe-tools.ts';

export type { ToolResult };
export type CallTool = (name: string, args: unknown, signal: AbortSignal) => Promise<ToolResult>;

/** Well inside the minute after which clients give up on a silent call. */
const PROGRESS_MS = 5000;

/** The Lead's MCP server, for any transport. Arguments reach `call` unchecked, so that it can take them as models send them. */
export function buildMcpServer(call: CallTool): Server {
  const server = new Server(
    { name: 'muster', version: VERSION },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  server.setRequestHandler('tools/list', () => ({ tools: TOOL_LIST }));
  server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
    const progressToken = params._meta?.progressToken;
    let progress = 0;
    const ticker = setInterval(() => {
      if (progressToken === undefined) return;
      mcpReq
        .notify({
          method: 'notifications/progress',
          params: { progressToken, progress: ++progress, message: 'Waiting' },
        })
        .catch(() => {});
    }, PROGRESS_MS);
    const { success, content } = await call(params.name, params.arguments, mcpReq.signal).finally(() =>
      clearInterval(ticker),
    );
    // Clients drop the text of a result that also has structuredContent.
    return { content: [{ type: 'text', text: content }], ...(!success && { isError: true }) };
  });
  return server;
}
