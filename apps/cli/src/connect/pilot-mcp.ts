import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { workItemRef, workOutcome } from '@muster/domain';
import { z } from 'zod';
import manifest from '../../../../package.json' with { type: 'json' };

const INSTRUCTIONS =
  'Call report_work when you pick up an issue or ticket, and again with an outcome when you are done with it.';

const ASKED = 'Asked. Do whatever does not depend on the answer, then end your turn; do not guess it.';
/** Without these two, `codex exec` cancels a call. */
const HARMLESS = { destructiveHint: false, openWorldHint: false };

const reportWork = workItemRef.extend({
  key: workItemRef.shape.key.describe('The issue or ticket, such as #42 or ENG-7'),
  outcome: workOutcome.nullish().describe('Leave out to start the item; give it to finish the item'),
});

/**
 * A Pilot's MCP server. It needs no token and only acknowledges: the hook sees the same call, and alone knows which
 * conversation made it.
 */
export function servePilotMcp(): void {
  serveStdio(() => {
    const server = new McpServer({ name: 'muster-pilot', version: manifest.version }, { instructions: INSTRUCTIONS });
    server.registerTool(
      'report_work',
      {
        description: 'Tell your Lead which issue or ticket you are starting or, with `outcome`, how it ended.',
        inputSchema: reportWork,
        annotations: HARMLESS,
        _meta: { 'anthropic/alwaysLoad': true },
      },
      ({ key, outcome }) => ({ content: [{ type: 'text', text: `Noted: ${key} ${outcome ?? 'started'}.` }] }),
    );
    server.registerTool(
      'ask_lead',
      {
        description: 'Ask your Lead a question that you cannot settle yourself. The answer comes as a message.',
        inputSchema: z.object({ question: z.string().trim().min(1) }),
        annotations: HARMLESS,
        _meta: { 'anthropic/alwaysLoad': true },
      },
      () => ({ content: [{ type: 'text', text: ASKED }] }),
    );
    return server;
  });
}
