import type { AgentConfig, Direction, MergeAuthority, Settings } from '../input/agent-config.ts';
import type { Inherited } from '../state/agent-state.ts';
import { keptProse } from '../state/kept.ts';

/** What one agent lays down for everyone below it: the owner's defaults, and its own direction as their Lead. */
interface TeamRules {
  team?: Settings;
  direction?: Direction;
}

const STRICTEST_FIRST: MergeAuthority[] = ['none', 'pr', 'merge'];

export const withoutUnset = <Fields extends object>(fields: Fields): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined && value !== null)) as Fields;

const lower = (set: number | undefined, directed: number | undefined): number | undefined =>
  directed === undefined ? set : Math.min(set ?? Infinity, directed);

/** A Lead cannot grant what the owner left unset, so its `merge` changes nothing. */
function stricter(set: MergeAuthority | undefined, directed: MergeAuthority = 'merge'): MergeAuthority | undefined {
  return STRICTEST_FIRST.indexOf(directed) < STRICTEST_FIRST.indexOf(set ?? 'merge') ? directed : set;
}

/** A direction adds its instructions, and otherwise counts only where it is the stricter. */
export function tighten<Set extends Direction>(set: Set, direction: Direction = {}): Set {
  return withoutUnset({
    ...set,
    instructions: [set.instructions, direction.instructions].filter(Boolean).join('\n') || set.instructions,
    mergeAuthority: stricter(set.mergeAuthority, direction.mergeAuthority),
    enforceAuthority: direction.enforceAuthority || set.enforceAuthority,
    maxCostUsd: lower(set.maxCostUsd, direction.maxCostUsd),
    maxTokens: lower(set.maxTokens, direction.maxTokens),
  });
}

/** Takes an agent's supervisors, nearest first. */
export function inheritFrom(above: TeamRules[]): Inherited {
  return above.reduceRight<Inherited>(
    (inherited, { team, direction }) => ({
      defaults: { ...inherited.defaults, ...team },
      direction: tighten(inherited.direction, direction),
    }),
    { defaults: {}, direction: {} },
  );
}

export function settingsInForce({ team: _, ...own }: AgentConfig, inherited?: Inherited): Settings {
  return inherited ? tighten({ ...inherited.defaults, ...withoutUnset(own) }, inherited.direction) : own;
}

/** Every agent's log gets a copy, so it holds only as much of the instructions as a status shows. */
export function asLogged({ defaults, direction }: Inherited): Inherited {
  return {
    defaults: withoutUnset({ ...defaults, instructions: keptProse(defaults.instructions) }),
    direction: withoutUnset({ ...direction, instructions: keptProse(direction.instructions) }),
  };
}
