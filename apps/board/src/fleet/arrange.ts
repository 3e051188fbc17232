import type { Flag, StatusEntry } from '@muster/payload';
import type { Place } from '../frame/place.ts';

export const FLAGS: Record<Flag, (agent: StatusEntry) => boolean> = {
  violations: (agent) => Boolean(agent.violations),
  irreversibleActs: (agent) => Boolean(agent.irreversibleActs),
  warnings: (agent) => Boolean(agent.warnings?.length),
  leftover: (agent) => Boolean(agent.repo?.leftover),
};

/** The ranks that lead the attention order. */
export const needsPerson = (agent: StatusEntry): boolean =>
  agent.activity === 'needs_input' ||
  agent.activity === 'stalled' ||
  FLAGS.violations(agent) ||
  FLAGS.irreversibleActs(agent);

/** A Lead at the top that only reads has no activity to count. */
export const isReporter = ({ supervisorId, reason }: StatusEntry): boolean =>
  Boolean(supervisorId) || reason !== 'never_reported';

const plain = (text: string): string => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();

function searchable({
  name,
  instanceId,
  workItem,
  lastWorkItem,
  latest,
  question,
  repo,
  warnings = [],
}: StatusEntry): string {
  const item = workItem ?? lastWorkItem;
  const warned = warnings.map(({ message }) => message);
  return plain(
    [name, instanceId, item?.key, item?.title, latest, question, repo?.name, repo?.branch, ...warned].join(' '),
  );
}

export function matching(agents: StatusEntry[], { q = '', activity, has }: Place): StatusEntry[] {
  const words = plain(q).split(/\s+/).filter(Boolean);
  const flagged = Object.entries(FLAGS).find(([flag]) => flag === has)?.[1];
  return agents.filter((agent) => {
    if ((activity && agent.activity !== activity) || (flagged && !flagged(agent))) return false;
    const text = words.length > 0 ? searchable(agent) : '';
    return words.every((word) => text.includes(word));
  });
}

export interface Row {
  agent: StatusEntry;
  depth: number;
  /** The title of the group that this row begins. */
  heading?: string;
  /** In the tree: how many of the matches are below it. */
  below?: number;
}

export function asList(matches: StatusEntry[]): Row[] {
  const urgent = matches.filter(needsPerson).length;
  const headings: Record<number, string> = urgent > 0 ? { 0: 'Needs you', [urgent]: 'Everyone else' } : {};
  return matches.map((agent, index) => ({ agent, depth: 0, heading: headings[index] }));
}

/** The matches under their supervisors. A branch ranks as its most urgent member does. */
export function asTree(agents: StatusEntry[], matches: StatusEntry[], folded: ReadonlySet<string>): Row[] {
  const byId = new Map(agents.map((agent) => [agent.instanceId, agent]));
  const reports = new Map<StatusEntry | undefined, Set<StatusEntry>>();
  const below = new Map<StatusEntry | undefined, number>();
  for (const match of matches) {
    for (let agent: StatusEntry | undefined = match; agent; ) {
      const supervisor = byId.get(agent.supervisorId ?? '');
      reports.set(supervisor, (reports.get(supervisor) ?? new Set<StatusEntry>()).add(agent));
      below.set(supervisor, (below.get(supervisor) ?? 0) + 1);
      agent = supervisor;
    }
  }
  const branch = (supervisor: StatusEntry | undefined, depth: number): Row[] =>
    [...(reports.get(supervisor) ?? [])].flatMap((agent) => [
      { agent, depth, below: below.get(agent) ?? 0 },
      ...(folded.has(agent.instanceId) ? [] : branch(agent, depth + 1)),
    ]);
  return branch(undefined, 0);
}
