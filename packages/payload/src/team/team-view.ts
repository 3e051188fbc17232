import { inAttentionOrder, type Judged, type Labeller, labellerFor, type Member, type Moment } from './survey.ts';

/** A Lead's subordinates at one moment. */
export interface TeamView {
  leadId: string;
  moment: Moment;
  /** At any depth, as they were read. */
  members: Member[];
  /** The same, in attention order. */
  everyone: Judged[];
  /** Those in scope, in attention order. */
  team: Judged[];
  label: Labeller;
}

export function viewTeam(
  leadId: string,
  members: Member[],
  moment: Moment,
  scope: 'direct' | 'all' = 'direct',
): TeamView {
  const everyone = inAttentionOrder(members, moment.asOf);
  const team = scope === 'all' ? everyone : everyone.filter(({ supervisorId }) => supervisorId === leadId);
  return { leadId, moment, members, everyone, team, label: labellerFor(members) };
}

export function beyondScopeNote({ everyone, team }: TeamView): string | undefined {
  const deeper = everyone.length - team.length;
  return deeper > 0 ? `Indirect reports are not counted: scope=all adds ${deeper}.` : undefined;
}
