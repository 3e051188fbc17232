import { type Database, readSubtree, type Subordinate } from '@muster/db';
import { findOpenSubordinate } from '../find-subordinate.ts';
import type { ToolCall } from '../tool.ts';

/** The open subordinate that an order is for. Part of a name is never enough. */
export async function orderTarget(db: Database, call: ToolCall, wanted: string): Promise<Subordinate> {
  return findOpenSubordinate(db, call, wanted, await readSubtree(db, call.workspace.id, call.leadId), false);
}
