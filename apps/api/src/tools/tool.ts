import type { Warning } from '@muster/domain';
import type { JsonOf } from '@muster/payload';
import { z } from 'zod';
import type { Workspace } from '../workspace/workspaces.ts';

/** One call of a tool, by one Lead. */
export interface ToolCall {
  workspace: Workspace;
  leadId: string;
  /** The most bytes that the result may take. */
  budget: number;
  /** Those that the arguments gave rise to. The result carries them, with any that the tool adds. */
  warnings: Warning[];
  /** Aborts when the caller leaves. */
  signal: AbortSignal;
}

export interface Tool<Input extends z.ZodObject = z.ZodObject, Reply extends z.ZodType = z.ZodType> {
  name: string;
  /** Says when to call it, and when to call another. */
  description: string;
  input: Input;
  /** What the result holds. It types `run` and is published in OpenAPI, but is no part of the tool list. */
  reply: Reply;
  /** `reads` changes nothing; `reports` tells only of the caller; `orders` acts on other agents; `ends` stops or closes something. */
  effect: 'reads' | 'reports' | 'orders' | 'ends';
  /** Gives the result's JSON, within the budget, or throws a `Refusal`. */
  run(args: z.infer<Input>, call: ToolCall): Promise<NoInfer<JsonOf<Reply>>>;
}

export const defineTool = <Input extends z.ZodObject, Reply extends z.ZodType>(tool: Tool<Input, Reply>): Tool =>
  tool as Tool;

export const toolResult = z.object({
  success: z.boolean(),
  content: z.string().describe('JSON: the component named after the tool or, without success, `refusal`'),
});
export type ToolResult = z.infer<typeof toolResult>;
