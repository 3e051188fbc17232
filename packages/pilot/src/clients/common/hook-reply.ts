import type { Hook } from './hook-payload.ts';

/** What a hook wants of the client. */
export interface Reply {
  /** Paragraphs for the model. */
  context: string[];
  /** Refuses the tool call, with this reason. */
  deny?: string;
  /** Ends the turn, with this reason. */
  halt?: string;
  /** Keeps a finished turn going, with this as the next instruction. */
  carryOn?: string;
}

/** Both clients replace more than this with a preview. */
export const MAX_CONTEXT_CHARS = 10_000;

export const joinContext = (paragraphs: string[]): string => paragraphs.join('\n\n');

/** Uses no key that is not needed, because Codex drops a whole reply for one that it does not know. */
export function renderReply({ event }: Hook, { context, deny, halt, carryOn }: Reply): string {
  const specific = {
    ...(deny && { permissionDecision: 'deny', permissionDecisionReason: deny }),
    ...(context.length > 0 && { additionalContext: joinContext(context) }),
  };
  const output = {
    ...(halt && { continue: false, stopReason: halt }),
    ...(carryOn && { decision: 'block', reason: carryOn }),
    ...(Object.keys(specific).length > 0 && { hookSpecificOutput: { hookEventName: event, ...specific } }),
  };
  return Object.keys(output).length > 0 ? JSON.stringify(output) : '';
}
