import { recordedTimeOf } from '@muster/db';
import { resolveName } from '@muster/domain';
import { RICH_RUNGS, StatusDraft, viewTeam } from '@muster/payload';
import { readPastTeam } from '../../past/past-team.ts';
import { idsOf } from '../../reading/members.ts';
import type { ToolCall } from '../tool.ts';
import type { StatusArguments } from './subordinate-status.ts';

/** The status reply as it would have been at a time or a position. */
export async function statusAsOf(asOf: string, args: StatusArguments, call: ToolCall): Promise<string> {
  const { workspace, leadId, budget, signal } = call;
  const { instanceId, changedSince } = args;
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
