import { between } from '@muster/domain';
import { maxBytes } from '../arguments.ts';

export const capArguments = {
  maxMessages: between(1, 100).default(20),
  maxCharsPerMessage: between(50, 100_000).default(4000),
  maxCharsPerAgent: between(100, 500_000).default(24_000),
  maxTotalChars: between(1000, 2_000_000).default(120_000),
  maxBytes,
};
