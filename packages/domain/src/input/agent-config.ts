import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import { prose } from './fields.ts';

const MOST_SECONDS = 365 * 86_400;
const seconds = z.int().min(1).max(MOST_SECONDS);

export const settings = z.object({
  mergeAuthority: z.enum(['merge', 'pr', 'none']).optional(),
  instructions: prose(LIMITS.instructionChars).optional(),
  stallAfterSeconds: seconds.optional(),
  offlineAfterSeconds: seconds.optional(),
  resultBytes: z.int().min(4000).optional(),
  maxCostUsd: z.number().positive().optional(),
  maxTokens: z.int().positive().optional(),
  enforceAuthority: z.boolean().optional(),
  /** 0 is for never. */
  retireAfterSeconds: z.int().min(0).max(MOST_SECONDS).optional(),
});

/** `team` holds the defaults for everyone below the agent. */
export const agentConfig = settings.extend({ team: settings.optional() });

/** A Lead's standing word to its team. */
export const direction = settings.pick({
  instructions: true,
  mergeAuthority: true,
  enforceAuthority: true,
  maxCostUsd: true,
  maxTokens: true,
});

export type Settings = z.infer<typeof settings>;
export type Direction = z.infer<typeof direction>;
export type AgentConfig = z.infer<typeof agentConfig>;
export type MergeAuthority = NonNullable<AgentConfig['mergeAuthority']>;
