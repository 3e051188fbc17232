import type { AgentConfig } from '@muster/domain';
import { AUTHORITY_RULES } from '../conversation/calls.ts';
import type { TurnResult, WorkItem } from '../sdk-types/api.ts';

const HOW_TO_END = `End your answer with one of these lines:
MUSTER: done (the goal is met)
MUSTER: continue (you need another turn)
MUSTER: needs_human (you are blocked; say on what)`;

export interface Briefing {
  /** Absent where the model has it already. */
  goal?: { objective: string; workItem?: WorkItem };
  prompts: string[];
  /** Absent where the model has it already. */
  config?: AgentConfig;
}

/** It never begins with the Lead's own text, which a client could take for one of its slash commands. */
export function writeBriefing({ goal, prompts, config }: Briefing): string {
  const item = goal?.workItem;
  const parts = [
    HOW_TO_END,
    config?.instructions && `Standing instructions:\n${config.instructions}`,
    config?.mergeAuthority && AUTHORITY_RULES[config.mergeAuthority],
    item && `Work item: ${[item.key, item.title, item.url].filter(Boolean).join(' ')}`,
    goal && `Goal:\n${goal.objective}`,
    ...prompts.map((prompt) => `From your Lead:\n${prompt}`),
    !goal && prompts.length === 0 && 'Go on with the goal.',
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}

const LAST_LINE = /^[*`_ ]*MUSTER: *(done|continue|needs[_ ]human)\b.*$/i;

/** Parts an answer from the status on its last line. */
export function readAnswer(text: string): { answer: string; status?: TurnResult['status'] } {
  const whole = text.trimEnd();
  const start = whole.lastIndexOf('\n') + 1;
  const status = LAST_LINE.exec(whole.slice(start))?.[1]?.toLowerCase().replace(' ', '_');
  return status
    ? { answer: whole.slice(0, start).trimEnd(), status: status as TurnResult['status'] }
    : { answer: whole };
}
