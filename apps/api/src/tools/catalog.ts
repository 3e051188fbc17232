import { listSubordinates } from './status/list-subordinates.ts';
import { subordinateStatus } from './status/subordinate-status.ts';
import type { Tool } from './tool.ts';

/** The one registry: REST, MCP over HTTP, `muster mcp` and the tool reference all come from it. */
export const TOOLS: readonly Tool[] = [subordinateStatus, listSubordinates];
