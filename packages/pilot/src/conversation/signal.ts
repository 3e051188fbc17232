import type { CallSignal, ToolCall } from '../evidence/calls/tool-call.ts';

/** What a client can be made to do through its hooks. Code asks this, and never the client's name. */
export interface Abilities {
  /** Refuse a tool call before it runs. */
  deny: boolean;
  /** End a turn at once, after which no `turn.ended` comes. Without it, a stopped run's calls are refused one by one. */
  stop: boolean;
  /** Put text before the model in mid-turn. */
  steer: boolean;
  /** The most text that it hands the model whole from one reply. */
  contextChars: number;
  /** How many times in a row a turn that has ended can be kept going; 0 if never. */
  continuations: number;
  /** A tool call does not start that count afresh; only the person's next prompt does. */
  countsPastCalls?: boolean;
  /** Tell a run's tokens, and its cost, while the run can still be stopped. */
  tokens: boolean;
  cost: boolean;
}

type Happening =
  | CallSignal
  /** `compacted`: the conversation goes on, with its context summed up. `withPrompt`: it may follow the first prompt. */
  | { kind: 'session.started'; compacted: boolean; withPrompt?: boolean }
  | { kind: 'session.ended'; reason?: string }
  /** `byClient`: no person wrote it. */
  | { kind: 'prompt'; text: string; byClient: boolean }
  | { kind: 'permission.asked'; call: ToolCall }
  /** The client shows the person a dialog, and names no call. */
  | { kind: 'dialog'; about: 'permission' | 'question'; text?: string }
  /** A usage limit holds the model up. `turnOver`: the client has given up, and will not try again. */
  | { kind: 'limit.reached'; until?: string; turnOver: boolean }
  /** What still runs, left out by a client that does not list it: sub-agents and workflows by id, and commands. */
  | { kind: 'turn.ended'; answer?: string; runningSubagents?: string[]; workflows?: string[]; background?: string[] }
  | { kind: 'turn.failed'; reason: string; needsPerson: boolean }
  | { kind: 'turn.interrupted' }
  /** The client has waited a while for a prompt. */
  | { kind: 'idle' }
  | { kind: 'subagent.started' }
  | { kind: 'subagent.ended' }
  /** The conversation is alive, and no more is known. */
  | { kind: 'contact' };

/** Something that happened in a conversation, in Muster's words. Each client turns its own events into these. */
export type Signal = Happening & {
  turnId?: string;
  /** Set when it happened to a sub-agent. */
  subagentId?: string;
  /** The client reads no reply to this one. */
  replyIgnored?: boolean;
  /** It obeys a denial or a halt in the reply to this one, but text would not reach the conversation's model. */
  contextIgnored?: boolean;
};

export type SignalOf<Kind extends Signal['kind']> = Extract<Signal, { kind: Kind }>;

export const isCallSignal = (signal: Signal): signal is SignalOf<CallSignal['kind']> => signal.kind.startsWith('call.');

/** What Muster wants of the client in answer to a signal. */
export interface Reply {
  /** Paragraphs for the model. */
  context: string[];
  /** Refuses the tool call, with this reason. */
  deny?: string;
  /** Ends the turn, with this reason. */
  halt?: string;
  /** Keeps a finished turn going, with this as the next instruction. */
  carryOn?: string;
  /** For the person, and not the model. */
  notice?: string;
}

export const joinContext = (paragraphs: string[]): string => paragraphs.join('\n\n');
