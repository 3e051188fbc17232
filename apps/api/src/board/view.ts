import type { FastifyBaseLogger } from 'fastify';
import type { z } from 'zod';
import { readCurrent } from '../reading/read-current.ts';
import type { Workspace } from '../workspace/workspaces.ts';
import type { FleetReading } from './fleet-reading.ts';
import { pastFleet } from './past-fleet.ts';
import { presentFleet } from './present-fleet.ts';
import type { ViewName, Views } from './replies.ts';

export interface ViewCall {
  workspace: Workspace;
  /** A position or a time. Without it, the present. */
  asOf?: string;
  resultCeiling: number;
  signal: AbortSignal;
  log: FastifyBaseLogger;
}

/** Something that the page shows. It says only how to read it whole: the stream works out what changed. */
export interface View<Name extends ViewName = ViewName> {
  query: z.ZodType<Views[Name]['query']>;
  /** The least pause between two readings, for a view that need not be as prompt as the others. */
  restMs?: number;
  read(query: Views[Name]['query'], call: ViewCall): Promise<Views[Name]['reply']>;
}

export async function withFleet<Reply>(
  { workspace, asOf, signal }: ViewCall,
  read: (fleet: FleetReading) => Promise<Reply>,
): Promise<Reply> {
  if (asOf !== undefined) return read(await pastFleet(workspace, asOf, signal));
  return readCurrent(workspace, [], async (reading) => read(await presentFleet(reading)));
}
