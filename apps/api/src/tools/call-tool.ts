import { readChain, settingsOf } from '@muster/db';
import { quoted, Refusal } from '@muster/domain';
import { budgetFor, bytesOf, capToolResult, writeRefusal } from '@muster/payload';
import type { FastifyBaseLogger } from 'fastify';
import { refusalFor } from '../http/problems.ts';
import type { Workspace } from '../workspace/workspaces.ts';
import { parseArguments } from './arguments.ts';
import { TOOLS } from './catalog.ts';
import type { Tool, ToolResult } from './tool.ts';

export interface Caller {
  workspace: Workspace;
  leadId: string;
  resultCeiling: number;
  signal: AbortSignal;
  log: FastifyBaseLogger;
}

export function toolNamed(name: string): Tool {
  const tool = TOOLS.find((each) => each.name === name);
  if (tool) return tool;
  throw new Refusal(
    'tool_not_found',
    `There is no tool ${quoted(name)}; call one of ${TOOLS.map((each) => each.name).join(', ')}.`,
  );
}

export const refusedResult = (error: unknown, log: FastifyBaseLogger): ToolResult => ({
  success: false,
  content: writeRefusal(refusalFor(error, log)),
});

/** The one place where results leave, for REST and MCP alike. A failure of any kind is a refusal, never an empty answer. */
export async function callTool(
  name: string,
  sent: unknown,
  { workspace, leadId, resultCeiling, signal, log }: Caller,
): Promise<ToolResult> {
  try {
    const tool = toolNamed(name);
    const { args, warnings } = parseArguments(tool.input, sent);
    const asked = args.maxBytes as number | undefined;
    const chain = asked === undefined ? await readChain(workspace.db, workspace.id, leadId) : [];
    const { budget, warnings: lowered } = budgetFor(resultCeiling, asked, settingsOf(chain).resultBytes);
    const whole = await tool.run(args, { workspace, leadId, budget, warnings: [...lowered, ...warnings], signal });
    const content = capToolResult(whole, budget);
    workspace.metrics.replyBytes.observe({ tool: name }, bytesOf(content));
    if (content === whole) return { success: true, content };
    workspace.metrics.capHits.inc();
    log.error({ tool: name, budget }, 'A result overran its budget and was cut');
    return { success: false, content };
  } catch (error) {
    return refusedResult(error, log);
  }
}
