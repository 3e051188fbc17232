import type { AgentConfig, PilotData } from '@muster/domain';
import type { Repository } from '../evidence/references/keys.ts';
import { fingerprint } from '../system/fingerprint.ts';
import type { Tokens, TranscriptCursor } from './tokens.ts';

export type WorkSource = NonNullable<PilotData<'work.started'>['source']>;

/** What a run waits for. */
export interface Pause {
  reason: PilotData<'run.paused'>['reason'];
  question?: string;
  /** The sub-agent that asked. */
  agentId?: string;
  /** The calls that it may belong to; none where that is unknown. */
  callIds?: string[];
  at?: number;
}

export interface RunState {
  id: string;
  objective: string;
  turnId?: string;
  open: boolean;
  /** The transcript's totals when the run began, and the run's own share as last reported. */
  tokensBefore: Tokens;
  tokens?: Tokens;
  /** The newest, which the Lead is shown, and those that still hold beside it. */
  pause?: Pause;
  earlierPauses?: Pause[];
  /** The calls that have started and not reported back. */
  running?: { id: string; look: string }[];
  /** The turn came to its own end. A run that is still open waits only for its sub-agents. */
  turnOver?: boolean;
  /** Why the run must stop. It outlasts the run, since calls made in parallel must be refused too. */
  halt?: { outcome: 'cancelled' | 'failed'; stopReason: string };
  /** Orders handed over at the turn's end since the last tool call. */
  blocksInARow?: number;
}

/** A shell command whose result has not been seen. */
interface OpenCall {
  command: string;
  cwd: string;
  startedAt: number;
  agentId?: string;
  /** It waited for permission, so without a result it probably never ran. */
  asked?: boolean;
  /** Its acts are recorded already. */
  settled?: boolean;
}

/** The checkout that an agent last changed, and when. Without a path, it has changed none since then. */
export interface Focus {
  path?: string;
  since: number;
}

export interface Whereabouts {
  focus?: Focus;
  /** The checkout that the agent is shown in. */
  tree?: { path?: string; branch?: string; repo: Repository };
}

/** What hooks remember of one conversation. It is written to disk, so its text is masked. */
export interface Conversation extends Whereabouts {
  sessionId: string;
  heardAt: number;
  connected?: boolean;
  /** The server has been told its id. One that connected under the first release has not. */
  named?: boolean;
  /** The agent that it was, before another conversation took that seat. */
  formerly?: string;
  ended?: boolean;
  actsAsLead?: boolean;
  /** It is idle, and the server knows that an order would wake it. */
  listening?: boolean;
  /** The open run, else the last. */
  run?: RunState;
  item?: { key: string; source: WorkSource };
  /** The prompt named several items, so the branch may not choose among them. */
  undecided?: boolean;
  /** The trackers whose keys were named here, such as `ENG`, newest first. */
  trackers?: string[];
  calls: Record<string, OpenCall>;
  /** When each running sub-agent was last heard. */
  subagents: Record<string, number>;
  /** The keys of `subagents` that are workflows, which are heard only through the agents that they start. */
  workflows?: string[];
  /** A digest of the commands in the background, as last reported. */
  background?: string;
  transcript?: TranscriptCursor;
  /** The conversation's cost as last known, and how many runs have shared what it has cost since. */
  cost?: { usd: number; runsSince: number };
  /** As the inbox last gave it, so that limits hold while the server is away. */
  config: AgentConfig;
  /** A digest of the standing instructions that the model has been given. */
  briefed?: string;
  acceptedOrders: string[];
  /** Payloads that arrived through one installation of the hooks and may yet arrive through another. */
  echoes: string[];
}

export const newConversation = (sessionId: string, now: number): Conversation => ({
  sessionId,
  heardAt: now,
  calls: {},
  subagents: {},
  config: {},
  acceptedOrders: [],
  echoes: [],
});

/** What the server calls a conversation. */
export const conversationIdOf = ({ sessionId }: Conversation): string => fingerprint(sessionId);

/** How a conversation asks an inbox for its own prompts. */
export const addressOf = (conversation: Conversation): { conversationId: string; formerly?: string } => ({
  conversationId: conversationIdOf(conversation),
  formerly: conversation.formerly,
});
