import { readChain, readClock, settingsOf } from '@muster/db';
import { count, identifier, LIMITS, storable } from '@muster/domain';
import { budgetFor, LEAST_BUDGET } from '@muster/payload';
import { z } from 'zod';
import { agentNotFound } from '../access/access.ts';
import { pastMoment } from '../past/past-moment.ts';
import { explainRules } from '../rules/explain-rules.ts';
import { callTool } from '../tools/call-tool.ts';
import { readAgentPage } from './agent/agent-page.ts';
import { readEntry, readHistory } from './agent/history.ts';
import { MOST_EVENTS } from './agent/recent-past.ts';
import { readFleetPage } from './fleet/fleet-page.ts';
import { searchAgents } from './fleet/search.ts';
import { dated } from './fleet-reading.ts';
import type { Dated, LeadReply, RulesReply, ViewName, Views } from './replies.ts';
import { type View, type ViewCall, withFleet } from './view.ts';
import { readDigestPage } from './work/digest-page.ts';
import { readItemPage } from './work/item-page.ts';
import { MOST_ROWS, readWorkPage } from './work/work-page.ts';
import { withWork } from './work/work-reading.ts';

const number = z.coerce.number();
const position = number.pipe(count);
const words = z.string().max(200).overwrite(storable).optional();
const name = z.string().max(LIMITS.proseChars).overwrite(storable);
const times = z.string().regex(/^\d{1,14}(,\d{1,14}){0,61}$/);

async function readRules({ instanceId }: Views['rules']['query'], { workspace }: ViewCall): Promise<RulesReply> {
  const [agent, ...above] = await readChain(workspace.db, workspace.id, instanceId);
  if (!agent) throw agentNotFound('instanceId', instanceId);
  const { settings, team } = explainRules([agent, ...above]);
  return { asOf: new Date(await readClock(workspace.db)).toISOString(), settings, team };
}

async function readLeadPage(
  { instanceId: leadId, maxBytes }: Views['lead']['query'],
  call: ViewCall,
): Promise<LeadReply> {
  const { workspace, resultCeiling } = call;
  const chain = await readChain(workspace.db, workspace.id, leadId);
  if (chain.length === 0) throw agentNotFound('instanceId', leadId);
  const result = await callTool('subordinate_status', { maxBytes, asOf: call.asOf }, { ...call, leadId });
  const { asOf, stale }: Partial<Dated> = result.success ? JSON.parse(result.content) : {};
  return {
    ...result,
    asOf,
    stale,
    least: LEAST_BUDGET,
    budget: budgetFor(resultCeiling, maxBytes, settingsOf(chain).resultBytes).budget,
    ceiling: resultCeiling,
  };
}

/** Each is served whole at `/v1/board/NAME`, and as changes by the stream. */
export const VIEWS: { [Name in ViewName]: View<Name> } = {
  fleet: { query: z.object({}), read: (_, call) => withFleet(call, readFleetPage) },
  found: {
    query: z.object({ q: words }),
    restMs: 3000,
    read: ({ q = '' }, call) => withFleet(call, (fleet) => searchAgents(fleet, q)),
  },
  agent: {
    query: z.object({ instanceId: identifier, events: number.pipe(z.int().min(1).max(MOST_EVENTS)).optional() }),
    read: readAgentPage,
  },
  history: {
    query: z.object({ instanceId: identifier, query: words, before: position.optional(), from: position.optional() }),
    read: (query, { workspace }) => readHistory(workspace, query),
  },
  entry: { query: z.object({ position }), read: (query, { workspace }) => readEntry(workspace, query.position) },
  lead: {
    query: z.object({ instanceId: identifier, maxBytes: number.pipe(z.int().min(LEAST_BUDGET)).optional() }),
    restMs: 5000,
    read: readLeadPage,
  },
  work: {
    query: z.object({ q: words, stage: words, rows: number.pipe(z.int().min(1).max(MOST_ROWS)).optional() }),
    read: (query, call) => withWork(call, (work) => readWorkPage(work, query)),
  },
  item: {
    query: z.object({ key: name, repo: name.optional() }),
    read: (query, call) => withWork(call, (work) => readItemPage(work, query)),
  },
  digest: { query: z.object({ since: name, days: times.optional() }), restMs: 3000, read: readDigestPage },
  rules: { query: z.object({ instanceId: identifier }), restMs: 3000, read: readRules },
  moment: {
    query: z.object({ asOf: z.string() }),
    read: async ({ asOf }, { workspace }) => dated(await pastMoment(workspace.db, workspace.id, asOf)),
  },
};
