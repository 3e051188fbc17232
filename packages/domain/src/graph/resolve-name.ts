import { quoted } from '../input/parse-input.ts';
import { Refusal } from '../refusal.ts';

const MOST_CANDIDATES = 20;

export interface Named {
  instanceId: string;
  name: string;
}

export const qualifiedName = ({ name, instanceId }: Named): string => `${name} [${instanceId}]`;

/** Without case, accents, spacing or punctuation. Marks that make another letter, as in Japanese, stay. */
function plain(name: string): string {
  return name
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f]|[\p{P}\p{Z}\p{C}]/gu, '');
}

/** One call may resolve a thousand names against the same list. */
const plainNamesByList = new WeakMap<Named[], string[]>();

function plainNamesOf(agents: Named[]): string[] {
  const names = plainNamesByList.get(agents) ?? agents.map(({ name }) => plain(name));
  plainNamesByList.set(agents, names);
  return names;
}

/** The agents that `wanted` could mean, by the first rule that finds any. */
export function matchName<Agent extends Named>(wanted: string, agents: Agent[], allowPart: boolean): Agent[] {
  const byId = agents.filter(({ instanceId }) => instanceId === wanted);
  if (byId.length > 0) return byId;
  // Without its punctuation, the roster's "Shop [2]" would be the name of an agent "shop 2".
  const asShown = wanted.endsWith(']') ? agents.filter((agent) => qualifiedName(agent) === wanted) : [];
  if (asShown.length > 0 && !agents.some(({ name }) => name === wanted)) return asShown;
  const key = plain(wanted);
  const plainNames = plainNamesOf(agents);
  const byName = agents.filter(({ name }, index) => (key === '' ? name === wanted : plainNames[index] === key));
  // The roster shows "C-1" and "C 1" as they are, so each must be reachable as shown.
  const exact = byName.filter(({ name }) => name === wanted);
  if (exact.length === 1 && !byName.some(({ name }) => name !== wanted && name.toLowerCase() === wanted.toLowerCase()))
    return exact;
  if (byName.length > 0) return byName;
  const qualified = agents.filter(({ instanceId }, index) => {
    const suffix = `[${instanceId}]`;
    return wanted.endsWith(suffix) && plain(wanted.slice(0, -suffix.length)) === plainNames[index];
  });
  if (qualified.length > 0 || !allowPart || key === '') return qualified;
  return agents.filter((_, index) => plainNames[index]?.includes(key));
}

function refusal(code: string, message: string, candidates: Named[]): Refusal {
  const candidatesOmitted = Math.max(0, candidates.length - MOST_CANDIDATES) || undefined;
  return new Refusal(code, message, {
    candidates: candidates.slice(0, MOST_CANDIDATES).map(qualifiedName),
    candidatesOmitted,
  });
}

/** Only reading tools pass `allowPart`: a tool that changes something never guesses its target. */
export function resolveName<Agent extends Named>(wanted: string, agents: Agent[], allowPart: boolean): Agent {
  const matches = matchName(wanted, agents, allowPart);
  const [only] = matches;
  if (only && matches.length === 1) return only;
  if (only)
    throw refusal(
      'ambiguous_agent',
      `instanceId ${quoted(wanted)} matches ${matches.length} agents; repeat the call with one of the candidates.`,
      matches,
    );
  const near = matchName(wanted, agents, true);
  const remedy = near.length > 0 ? 'this tool needs the whole name or the id' : 'list_subordinates names them all';
  throw refusal(
    'agent_not_found',
    `instanceId ${quoted(wanted)} is none of your subordinates; ${remedy}.`,
    near.length > 0 ? near : agents,
  );
}
