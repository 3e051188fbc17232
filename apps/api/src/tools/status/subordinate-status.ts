import { readProgress, readSections, recordedTimeOf } from '@muster/db';
import { count, LIMITS, resolveName } from '@muster/domain';
import {
  DETAILS,
  FIELDS,
  type Filter,
  FLAGS,
  RICH_RUNGS,
  StatusDraft,
  type StatusJson,
  statusReply,
  viewTeam,
  withCursorFilter,
} from '@muster/payload';
import { z } from 'zod';
import { readPastTeam } from '../../past/past-team.ts';
import { readClosedNote } from '../../reading/closed-members.ts';
import { idsOf, readCards, readTeamView } from '../../reading/members.ts';
import { type Reading, readCurrent } from '../../reading/read-current.ts';
import { requireInLog } from '../../reading/require-in-log.ts';
import { withCollisions } from '../../reading/team-collisions.ts';
import { activityList, agentRef, cursor, maxBytes, scope } from '../arguments.ts';
import { findOpenSubordinate } from '../find-subordinate.ts';
import { defineTool, type ToolCall } from '../tool.ts';

const input = z.object({
  instanceId: agentRef.optional().describe('Show this one agent in full, by id or name'),
  activity: activityList,
  has: z.enum(FLAGS).optional().describe('Show only the agents with this flag'),
  workItem: z
    .string()
    .trim()
    .min(1)
    .max(LIMITS.idChars)
    .optional()
    .describe('Show only the agents now on this issue, such as #12'),
  detail: z.enum(DETAILS).optional().describe('The most detail wanted in an entry'),
  limit: z.int().min(1).optional().describe('The most items in each list of an entry'),
  fields: z.array(z.enum(FIELDS)).optional().describe('Give detail for these sections only'),
  changedSince: count.optional().describe("Show only the agents that changed since an earlier reply's position"),
  asOf: z.string().optional().describe('Answer as of a past time or position, which is slower'),
  scope: scope.describe('all adds indirect reports'),
  cursor,
  maxBytes,
});

type StatusArguments = z.infer<typeof input> & Filter;

async function readStatus(reading: Reading, args: StatusArguments, call: ToolCall): Promise<StatusJson> {
  const { db, scope: generation } = reading;
  const { instanceId, changedSince } = args;
  requireInLog('changedSince', changedSince, generation.head);
  const [team, closed] = await Promise.all([
    readTeamView(reading, call.leadId, args.scope),
    readClosedNote(reading, call.leadId, args.scope),
  ]);
  const view = { ...team, moment: { ...team.moment, warnings: [...team.moment.warnings, ...closed.warnings] } };
  const target =
    instanceId === undefined ? undefined : await findOpenSubordinate(db, call, instanceId, view.everyone, true);
  const changedSinceTime =
    changedSince === undefined ? undefined : await recordedTimeOf(db, call.workspace.id, changedSince);
  const allCards = args.itemDigest === undefined ? undefined : await readCards(reading, view.everyone);
  const plan = await withCollisions(reading, call.leadId, view.members, async (collisions) => {
    // The spread comes last for the reason given at `amend`.
    const query = { target, changedSinceTime, allCards, closedCount: closed.count, budget: call.budget, ...args };
    const draft = new StatusDraft(view, collisions, query);
    return draft.plan(allCards ?? (await readCards(reading, draft.candidates)));
  });
  const texts = await readSections(db, generation, plan.sections);
  const stored = new Map(
    plan.sections.map((ref, index) => [`${ref.rung} ${ref.section} ${ref.instanceId}`, texts[index]]),
  );
  return plan.write((id, section, rung) => stored.get(`${rung} ${section} ${id}`) ?? '');
}

/** The status reply as it would have been at a time or a position. */
async function statusAsOf(asOf: string, args: StatusArguments, call: ToolCall): Promise<StatusJson> {
  const { workspace, leadId, budget, signal } = call;
  const { instanceId, changedSince } = args;
  if (changedSince !== undefined)
    requireInLog('changedSince', changedSince, (await readProgress(workspace.db, workspace.id)).head);
  const past = await readPastTeam(workspace, { asOf, leadId, signal });
  const moment = { ...past.moment, warnings: [...past.moment.warnings, ...call.warnings] };
  const view = viewTeam(leadId, past.members, moment, args.scope);
  const target = instanceId === undefined ? undefined : resolveName(instanceId, view.everyone, true);
  const changedSinceTime =
    changedSince === undefined ? undefined : await recordedTimeOf(workspace.db, workspace.id, changedSince);
  const plan = new StatusDraft(view, past.collisions, {
    ...args,
    target,
    changedSinceTime,
    allCards: past.cards,
    closedCount: past.closed.filter(({ supervisorId }) => args.scope === 'all' || supervisorId === leadId).length,
    budget,
  }).plan(past.cards);
  const sections = await past.sectionsOf(idsOf(plan.sections));
  return plan.write((id, section, rung) => sections.get(id)?.get(section)?.[RICH_RUNGS.indexOf(rung)] ?? '');
}

export const subordinateStatus = defineTool({
  name: 'subordinate_status',
  description:
    'Shows your whole team in one call: who is working, stalled or needs input, which issue each is on, whose the uncommitted files are, and who pushed or merged. Start here. For "how many" and "which" alone, list_subordinates is cheaper.',
  input,
  reply: statusReply,
  effect: 'reads',
  run(given, call) {
    const args = withCursorFilter(given);
    if (args.asOf !== undefined) return statusAsOf(args.asOf, args, call);
    return readCurrent(call.workspace, call.warnings, (reading) => readStatus(reading, args, call));
  },
});
