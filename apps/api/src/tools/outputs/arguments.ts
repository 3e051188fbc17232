import { between, identifier } from '@muster/domain';
import { z } from 'zod';
import { agentRef, maxBytes } from '../arguments.ts';

const MOST_AGENTS = 1000;
const MOST_RUNS = 200;

export const choiceArguments = {
  instanceIds: z.array(agentRef).max(MOST_AGENTS).optional(),
  batch: identifier.optional().describe('The goals delegated under this name'),
  runIds: z.array(identifier).max(MOST_RUNS).optional(),
};

export const capArguments = {
  maxMessages: between(1, 100).default(20),
  maxCharsPerMessage: between(50, 100_000).default(4000),
  maxCharsPerAgent: between(100, 500_000).default(24_000),
  maxTotalChars: between(1000, 2_000_000).default(120_000),
  maxBytes,
};
