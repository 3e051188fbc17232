import { type Database, findAgent, recordedTimeOf } from '@muster/db';
import { count, identifier, storable } from '@muster/domain';
import { budgetFor, LEAST_BUDGET } from '@muster/payload';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { z } from 'zod';
import { agentNotFound } from '../access/access.ts';
import { allow } from '../access/allow.ts';
import type { ApiContext } from '../context.ts';
import { queryOf, untilGone } from '../http/route.ts';
import { readCurrent } from '../reading/read-current.ts';
import { callTool } from '../tools/call-tool.ts';
import { readAgentPage } from './agent-page.ts';
import { dated, type FleetReading } from './fleet-reading.ts';
import { readHistory } from './history.ts';
import { pastFleet } from './past-fleet.ts';
import { presentFleet } from './present-fleet.ts';
import type { AgentReply, Dated, FleetReply, LeadReply } from './replies.ts';

const when = z.object({ asOf: z.string().optional() });
const ofAgent = when.extend({ instanceId: identifier });
const ofHistory = ofAgent.extend({
  query: z.string().max(200).overwrite(storable).optional(),
  before: z.coerce.number().pipe(count).optional(),
});
const ofLead = ofAgent.extend({ maxBytes: z.coerce.number().pipe(z.int().min(LEAST_BUDGET)).optional() });

/** These serve the page of the same release, so they are no part of the documented API. */
export function addReadingRoutes(app: FastifyInstance, context: ApiContext): void {
  const options = { schema: { hide: true }, onRequest: allow(context, ['ops']) };

  async function withFleet<Reply>(
    reply: FastifyReply,
    read: (fleet: FleetReading, db: Database) => Promise<Reply>,
  ): Promise<Reply> {
    const { workspace } = reply.request;
    const { asOf } = queryOf(reply.request, when);
    if (asOf !== undefined)
      return read(await pastFleet(workspace, asOf, untilGone(reply, context.closing)), workspace.db);
    return readCurrent(workspace, [], async (reading) => read(await presentFleet(reading), reading.db));
  }

  app.get('/v1/board/fleet', options, ({ workspace }, reply): Promise<FleetReply> => {
    return withFleet(reply, async ({ view, entriesOf }, db) => {
      const entries = await entriesOf(view.everyone, { work: 'trimmed', repo: 'terse' });
      return {
        ...dated(view),
        since: new Date((await recordedTimeOf(db, workspace.id, 1)) ?? view.moment.asOf).toISOString(),
        agents: entries.map((entry) => ({ ...entry, work: undefined, workOmitted: undefined })),
      };
    });
  });

  app.get('/v1/board/agent', options, (request, reply): Promise<AgentReply> => {
    const { workspace } = request;
    const { instanceId } = queryOf(request, ofAgent);
    return withFleet(reply, (fleet, db) => readAgentPage(db, workspace.id, fleet, instanceId));
  });

  app.get('/v1/board/history', options, (request) =>
    readHistory(context.db, request.workspace.id, queryOf(request, ofHistory)),
  );

  app.get('/v1/board/lead', options, async (request, reply): Promise<LeadReply> => {
    const { workspace, log } = request;
    const { resultCeiling, closing } = context;
    const { instanceId: leadId, ...args } = queryOf(request, ofLead);
    const lead = await findAgent(workspace.db, workspace.id, leadId);
    if (!lead) throw agentNotFound('instanceId', leadId);
    const caller = { workspace, leadId, resultCeiling, log, signal: untilGone(reply, closing) };
    const result = await callTool('subordinate_status', args, caller);
    const { asOf, stale }: Partial<Dated> = result.success ? JSON.parse(result.content) : {};
    return {
      ...result,
      asOf,
      stale,
      least: LEAST_BUDGET,
      budget: budgetFor(resultCeiling, args.maxBytes, lead.config.resultBytes).budget,
      ceiling: resultCeiling,
    };
  });
}
