import { readEventText, readProgress, readSubtree, type Span } from '@muster/db';
import { between, count, EVENT_TYPES, identifier, type Named, quoted, Refusal, storable } from '@muster/domain';
import {
  EXCERPT_CHARS,
  type HistoryJson,
  historyReply,
  labellerFor,
  writeHistory,
  writeTextPage,
} from '@muster/payload';
import { z } from 'zod';
import { instantMeant } from '../../past/past-moment.ts';
import { idsOf } from '../../reading/members.ts';
import { readCurrent } from '../../reading/read-current.ts';
import { requireInLog } from '../../reading/require-in-log.ts';
import { agentRef, maxBytes } from '../arguments.ts';
import { type FoundRun, findRuns, spanOf } from '../find-runs.ts';
import { findSubordinates } from '../find-subordinate.ts';
import { defineTool, type ToolCall } from '../tool.ts';
import { SEARCH_MS, searchHistory } from './search-history.ts';

const input = z.object({
  instanceId: agentRef.optional().describe('Default: the whole team'),
  types: z.array(z.string()).optional().describe('Event types or families: message, act, run, work, tree, order'),
  query: z.string().max(200).overwrite(storable).optional().describe('A substring, in any case'),
  runId: identifier.optional(),
  since: z.string().optional().describe('A time, an age or a position'),
  limit: between(1, 200).default(20),
  before: count.optional(),
  position: count.optional().describe("Read this one entry's whole text"),
  offset: between(0, 100_000_000).default(0),
  maxBytes,
});

type Arguments = z.infer<typeof input>;

function expandTypes(asked: string[] = []): string[] | undefined {
  const types = asked.flatMap((name) => {
    const family = EVENT_TYPES.filter((type) => type === name || type.startsWith(`${name.replace(/\.\*?$/, '')}.`));
    if (family.length > 0) return family;
    throw new Refusal(
      'invalid_field',
      `types holds ${quoted(name)}, which is not known; send some of ${EVENT_TYPES.join(', ')}.`,
    );
  });
  return types.length > 0 ? types : undefined;
}

function parseSince(since: string | undefined, now: number): { after: number; since?: number } {
  if (since === undefined || /^\d{1,15}$/.test(since)) return { after: Number(since ?? 0) };
  return { after: 0, since: instantMeant(since, now, 'since') };
}

async function readWhole(call: ToolCall, agents: Named[], position: number, offset: number): Promise<HistoryJson> {
  const page = await readEventText(call.workspace.db, call.workspace.id, position, offset, call.budget);
  if (!page || !idsOf(agents).includes(page.instanceId)) {
    throw new Refusal(
      'entry_not_found',
      `position ${position} is no entry of the agents asked about; leave it out to list their entries.`,
    );
  }
  if (page.text === null)
    throw new Refusal(
      'text_pruned',
      `position ${position} is a message whose text ops have pruned; it cannot be read.`,
    );
  if (offset > page.totalChars)
    throw new Refusal('invalid_field', `offset is past the end; send at most ${page.totalChars}.`);
  return writeTextPage(page.text, offset, page.totalChars, call.warnings, call.budget);
}

function findSpan(call: ToolCall, agents: Named[], runId: string): Promise<Span> {
  return readCurrent(call.workspace, [], async (reading) => {
    const [{ agent, run }] = (await findRuns(reading, [runId], agents)) as [FoundRun<Named>];
    return spanOf(agent.instanceId, run, reading.moment.position);
  });
}

async function list(call: ToolCall, agents: Named[], args: Arguments, deadline: number): Promise<HistoryJson> {
  const { db, id } = call.workspace;
  const { limit, query, runId } = args;
  const span = runId === undefined ? undefined : await findSpan(call, agents, runId);
  const { head, now } = await readProgress(db, id);
  const { after, since } = parseSince(args.since, now);
  requireInLog('since', after, head);
  const newest = span?.last ?? head;
  const { hits, unsearchedBefore } = await searchHistory(
    db,
    id,
    {
      instanceIds: span ? [span.instanceId] : idsOf(agents),
      after: Math.max(after, (span?.first ?? 0) - 1),
      before: Math.min(args.before ?? Infinity, newest + 1),
      types: expandTypes(args.types),
      query,
      since,
      run: span?.run,
      limit: limit + 1,
      excerptChars: EXCERPT_CHARS,
    },
    deadline,
  );
  const label = labellerFor(agents);
  const byId = new Map(agents.map((agent) => [agent.instanceId, agent]));
  const items = hits.map((hit) => ({ ...hit, name: label(byId.get(hit.instanceId) as Named) }));
  return writeHistory({ items, limit, unsearchedBefore }, call.warnings, call.budget);
}

async function readHistory(call: ToolCall, args: Arguments, deadline: number): Promise<HistoryJson> {
  const { db, id } = call.workspace;
  const open = await readSubtree(db, id, call.leadId);
  const agents =
    args.instanceId === undefined
      ? [...open, ...(await readSubtree(db, id, call.leadId, 'closed'))]
      : await findSubordinates(db, call, [args.instanceId], open, true);
  return args.position === undefined
    ? list(call, agents, args, deadline)
    : readWhole(call, agents, args.position, args.offset);
}

export const subordinateHistory = defineTool({
  name: 'subordinate_history',
  description:
    'Search or page what one agent or the team did and said, newest first. With position, it gives the whole of a text that another reply cut.',
  input,
  reply: historyReply,
  effect: 'reads',
  run(args, call) {
    // The wait for its turn counts towards a search's time.
    const deadline = Date.now() + SEARCH_MS;
    return call.workspace.lanes.slowRead(() => readHistory(call, args, deadline));
  },
});
