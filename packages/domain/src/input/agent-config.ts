import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import { prose } from './fields.ts';

const seconds = z
  .int()
  .min(1)
  .max(365 * 86_400);

export const agentConfig = z.object({
  mergeAuthority: z.enum(['merge', 'pr', 'none']).optional(),
  instructions: prose(LIMITS.instructionChars).optional(),
  stallAfterSeconds: seconds.optional(),
  offlineAfterSeconds: seconds.optional(),
  resultBytes: z.int().min(4000).optional(),
  maxCostUsd: z.number().positive().optional(),
  maxTokens: z.int().positive().optional(),
  enforceAuthority: z.boolean().optional(),
});

export type AgentConfig = z.infer<typeof agentConfig>;
export type MergeAuthority = NonNullable<AgentConfig['mergeAuthority']>;
