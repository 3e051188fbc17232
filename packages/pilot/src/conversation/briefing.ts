import { fingerprint } from '../system/files.ts';
import { AUTHORITY_RULES } from './authority.ts';
import type { Step } from './step.ts';

export const REPORT_WORK_HINT =
  'This session reports to Muster. When you pick up an issue or ticket that the prompt did not single out, call the ' +
  'report_work tool with its key (such as #42); call it again with an outcome when you are done with the item.';

/** Tells the model its standing instructions, once, and again whenever they change. */
export function brief({ hook, conversation, reply }: Step): void {
  const { instructions, mergeAuthority } = conversation.config;
  const text = [instructions, mergeAuthority && AUTHORITY_RULES[mergeAuthority]].filter(Boolean).join('\n');
  const digest = text ? fingerprint(text) : undefined;
  if (hook.agentId || digest === conversation.briefed) return;
  conversation.briefed = digest;
  reply.context.push(
    text
      ? `Standing instructions from your Lead, through Muster, in place of any earlier ones:\n${text}`
      : 'Your Lead has withdrawn its standing instructions.',
  );
}
