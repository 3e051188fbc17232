import { claudeCode } from './claude-code.ts';
import type { Client } from './client.ts';
import { codex } from './codex.ts';
import { copilot } from './copilot.ts';
import { gemini } from './gemini.ts';
import { opencode } from './opencode.ts';
import { qwen } from './qwen.ts';

export type * from './client.ts';

export const CLIENTS: Client[] = [claudeCode, codex, copilot, gemini, opencode, qwen];
