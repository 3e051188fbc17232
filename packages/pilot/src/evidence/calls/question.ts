import { asText } from '../../system/loose-json.ts';
import type { CallSignal } from './tool-call.ts';

/** The Lead's server has a tool of the same name, which reports by itself, and for the Lead. */
const OF_THE_LEADS_SERVER = /muster(?![_-]pilot)/;

/** What a finished call of the Pilot's `ask_lead` asked. */
export function questionForLead(signal: CallSignal): string | undefined {
  const { mcp, name } = signal.call;
  if (signal.kind !== 'call.finished' || signal.ending.succeeded === false) return undefined;
  return mcp?.tool === 'ask_lead' && !OF_THE_LEADS_SERVER.test(name) ? asText(mcp.input.question) : undefined;
}
