import { mayChangeTree } from '../evidence/calls/tool-call.ts';
import type { Signal } from './signal.ts';

/** The evidence that a signal calls for. Each piece costs a hook time, so no more is gathered. */
export interface Needs {
  /** The reply can carry an order or an instruction. */
  inbox: boolean;
  tree: boolean;
  /** No call can still be running, so those that never reported back are judged now. */
  strays: boolean;
}

const NOTHING: Needs = { inbox: false, tree: false, strays: false };
const BETWEEN_TURNS: Needs = { inbox: false, tree: true, strays: true };

export function needsOf(signal: Signal): Needs {
  const inbox = !signal.replyIgnored;
  switch (signal.kind) {
    case 'session.started':
      return { inbox, tree: true, strays: !signal.compacted };
    case 'prompt':
    case 'turn.ended':
      return { ...BETWEEN_TURNS, inbox };
    case 'turn.failed':
    case 'turn.interrupted':
    case 'idle':
    case 'session.ended':
      return BETWEEN_TURNS;
    case 'limit.reached':
      return signal.turnOver ? BETWEEN_TURNS : NOTHING;
    case 'call.starting':
      return { ...NOTHING, inbox };
    case 'call.finished':
      return { ...NOTHING, inbox, tree: mayChangeTree(signal.call) };
    case 'call.refused':
    case 'permission.asked':
    case 'dialog':
    case 'subagent.started':
    case 'subagent.ended':
    case 'contact':
      return NOTHING;
  }
}
