import type { AgentConfig } from '@muster/domain';
import { AUTHORITY_RULES } from '../conversation/calls.ts';
import type { TurnResult, WorkItem } from '../sdk-types/api.ts';

/** What is at stake when the model says that it is done. */
export interface Stake {
  workItem?: WorkItem;
  /** False in a run that only follows up a goal that has ended. Its item then closes only by name. */
  pursuesGoal: boolean;
}

function waysToBeDone({ workItem, pursuesGoal }: Stake): string[] {
  const key = workItem?.key;
  if (pursuesGoal) return [`MUSTER: done (the goal is met${key ? `; this reports ${key} as done` : ''})`];
  return [
    `MUSTER: done (you have dealt with this message${key ? `; ${key} stays unfinished` : ''})`,
    ...(key ? [`MUSTER: done ${key} (the earlier goal is now met as well; this reports ${key} as done)`] : []),
  ];
}

const howToEnd = (stake: Stake): string =>
  [
    'End your answer with one of these lines:',
    ...waysToBeDone(stake),
    'MUSTER: continue (you need another turn)',
    'MUSTER: needs_human (you are blocked; say on what)',
  ].join('\n');

/** Whether `MUSTER: done`, followed by `rest`, closes the item. */
export function closesItem({ workItem, pursuesGoal }: Stake, rest = ''): boolean {
  const named = rest.split('(')[0]?.replace(/^[\s:]+|[\s*`_.]+$/g, '');
  return pursuesGoal || (workItem !== undefined && named === workItem.key);
}

export interface Briefing {
  /** Absent where the model has it already. */
  goal?: { objective: string; workItem?: WorkItem };
  stake: Stake;
  prompts: string[];
  /** Absent where the model has it already. */
  config?: AgentConfig;
}

/** It never begins with the Lead's own text, which a client could take for one of its slash commands. */
export function writeBriefing({ goal, stake, prompts, config }: Briefing): string {
  const item = goal?.workItem;
  const parts = [
    howToEnd(stake),
    config?.instructions && `Standing instructions:\n${config.instructions}`,
    config?.mergeAuthority && AUTHORITY_RULES[config.mergeAuthority],
    item && `Work item: ${[item.key, item.title, item.url].filter(Boolean).join(' ')}`,
    goal && `${stake.pursuesGoal ? 'Goal' : 'Earlier goal'}:\n${goal.objective}`,
    ...prompts.map((prompt) => `From your Lead:\n${prompt}`),
    !goal && prompts.length === 0 && 'Go on with the goal.',
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}

const LAST_LINE = /^[*`_ ]*MUSTER: *(done|continue|needs[_ ]human)(?![a-z\d])(.*)$/i;

/** Parts an answer from the status on its last line. */
export function readAnswer(text: string): { answer: string; status?: TurnResult['status']; rest?: string } {
  const whole = text.trimEnd();
  const start = whole.lastIndexOf('\n') + 1;
  const [, word, rest] = LAST_LINE.exec(whole.slice(start)) ?? [];
  const status = word?.toLowerCase().replace(' ', '_');
  return status
    ? { answer: whole.slice(0, start).trimEnd(), status: status as TurnResult['status'], rest }
    : { answer: whole };
}
