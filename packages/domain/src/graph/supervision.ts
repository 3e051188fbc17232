import { LIMITS } from '../limits.ts';
import { Refusal } from '../refusal.ts';

/** Stands for the owner wherever a Lead's id is expected, as in `by`. The owner is above every agent, and none has this id. */
export const OWNER = '';

export interface Placement {
  instanceId: string;
  /** The proposed supervisor first, then its own, up to the root. */
  chain: string[];
  /** How many levels of subordinates the agent brings along. */
  levelsBelow: number;
  /** The proposed supervisor's open direct reports, the agent aside. */
  siblings: number;
}

/** Refuses a place in the graph that would make a cycle or pass a limit. An agent with no supervisor has depth 0. */
export function checkPlacement({ instanceId, chain, levelsBelow, siblings }: Placement): void {
  if (chain.includes(instanceId)) {
    throw new Refusal(
      'supervision_cycle',
      'supervisorId is the agent itself or one of its subordinates; choose one outside its subtree.',
    );
  }
  if (chain.length + levelsBelow > LIMITS.supervisionDepth) {
    const depth = `${chain.length + levelsBelow} levels below the top, and the most is ${LIMITS.supervisionDepth}`;
    throw new Refusal(
      'supervision_too_deep',
      `supervisorId would put an agent ${depth}; choose a supervisor higher up.`,
    );
  }
  if (siblings >= LIMITS.directReports) {
    throw new Refusal(
      'too_many_reports',
      `supervisorId has ${LIMITS.directReports} direct reports, the most allowed; close some, or choose another.`,
    );
  }
}
