import { readProgress, readSections, recordedTimeOf } from '@muster/db';
import { count, resolveName } from '@muster/domain';
import {
  DETAILS,
  FIELDS,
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
import { idsOf, readCards, readTeamView } from '../../reading/members.ts';
import { type Reading, readCurrent } from '../../reading/read-current.ts';
import { requireInLog } from '../../reading/require-in-log.ts';
import { withCollisions } from '../../reading/team-collisions.ts';
import { activityList, agentRef, cursor, maxBytes, scope } from '../arguments.ts';
import { findOpenSubordinate } from '../find-subordinate.ts';
import { defineTool, type ToolCall } from '../tool.ts';

const input = z.object({
  instanceId: agentRef.optional().describe('One agent in full, by id or name'),
  activity: activityList,
  has: z.enum(FLAGS).optional(),
  detail: z.enum(DETAILS).optional().describe('The richest rung wanted; line fits 100 agents'),
  limit: z.int().min(1).optional().describe('Items a list'),
  fields: z.array(z.enum(FIELDS)).optional().describe('Sections wanted beyond the summary'),
  changedSince: count.optional().describe("An earlier reply's position"),
  asOf: z.string().optional().describe('A past time or position; slower'),
  scope: scope.describe('all adds indirect reports'),
  cursor,
  maxBytes,
});

type StatusArguments = z.infer<typeof input>;

async function readStatus(reading: Reading, args: StatusArguments, call: ToolCall): Promise<StatusJson> {
  const { db, scope: generation } = reading;
  const { instanceId, changedSince } = args;
  requireInLog('changedSince', changedSince, generation.head);
  const view = await readTeamView(reading, call.leadId, args.scope);
  const target =
    instanceId === undefined ? undefined : await findOpenSubordinate(db, call, instanceId, view.everyone, true);
  const changedSinceTime =
    changedSince === undefined ? undefined : await recordedTimeOf(db, call.workspace.id, changedSince);
  const plan = await withCollisions(reading, call.leadId, view.members, async (collisions) => {
    const draft = new StatusDraft(view, collisions, { ...args, target, changedSinceTime, budget: call.budget });
    return draft.plan(await readCards(reading, draft.candidates));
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
  const past = await readPastTeam(workspace.db, workspace.id, { asOf, leadId, signal });
  const moment = { ...past.moment, warnings: [...past.moment.warnings, ...call.warnings] };
  const view = viewTeam(leadId, past.members, moment, args.scope);
  const target = instanceId === undefined ? undefined : resolveName(instanceId, view.everyone, true);
  const changedSinceTime =
    changedSince === undefined ? undefined : await recordedTimeOf(workspace.db, workspace.id, changedSince);
  const plan = new StatusDraft(view, past.collisions, { ...args, target, changedSinceTime, budget }).plan(past.cards);
  const sections = await past.sectionsOf(idsOf(plan.sections));
  return plan.write((id, section, rung) => sections.get(id)?.get(section)?.[RICH_RUNGS.indexOf(rung)] ?? '');
}

export const subordinateStatus = defineTool({
  name: 'subordinate_status',
  description:
    'Your whole team in one call: who is working, stalled or needs input, which issue each is on, whose the uncommitted files are, and who pushed or merged. Start here. For "how many" and "which" alone, list_subordinates is cheaper.',
  input,
  reply: statusReply,
  effect: 'reads',
  run(given, call) {
    const args = withCursorFilter(given);
    if (args.asOf !== undefined) return statusAsOf(args.asOf, args, call);
    return readCurrent(call.workspace, call.warnings, (reading) => readStatus(reading, args, call));
  },
});
