/** What a client writes to a hook's stdin. */
export type Payload = Record<string, unknown>;

export interface Session {
  id: string;
  turnId: string;
  cwd: string;
  /** A file in the home folder. */
  transcript: string;
  /** Set while a sub-agent acts for the conversation. */
  subagentId?: string;
}

/** A tool call in no client's words. Paths are absolute. */
export type Tool =
  | { kind: 'shell'; command: string }
  | { kind: 'write'; path: string; content: string }
  | { kind: 'read'; path: string }
  | { kind: 'mcp'; server: string; name: string; input: Payload }
  | { kind: 'worktree'; name: string };

export interface Outcome {
  code: number;
  output: string;
}

export type Happening =
  | { kind: 'opened'; resumed: boolean }
  | { kind: 'prompted'; text: string }
  | { kind: 'calling' | 'asking'; callId: string; tool: Tool }
  | { kind: 'called'; callId: string; tool: Tool; outcome: Outcome }
  | { kind: 'answered'; text: string }
  /** A hook's reply has kept the turn going, with this text. */
  | { kind: 'continued'; text: string }
  /** One request to the model. `input` includes `cached`. */
  | { kind: 'requested'; model: string; input: number; cached: number; output: number }
  | { kind: 'subagent-began' | 'subagent-ended' }
  | { kind: 'interrupted' }
  | { kind: 'idled' }
  | { kind: 'closed' };

/** What a client makes of a hook's reply. */
export interface Understood {
  /** The text that reaches the model. */
  context?: string;
  /** Why the call does not run. */
  denial?: string;
  halts?: boolean;
  /** What keeps a finished turn going. */
  next?: string;
}

/** All that the simulator knows of one coding client. */
export interface Client {
  /** As `muster connect` takes it. */
  name: string;
  /** Whether it has a tool that makes a worktree and moves the conversation there. */
  entersWorktrees: boolean;
  /** It asks for permission before it announces a call, where the others ask after. */
  asksFirst?: boolean;
  /** The shell commands that the settings under `home` run for this payload. */
  hookCommands(home: string, payload: Payload): string[];
  /** Nothing, where the client runs no hook. It also writes what the client would put in its transcript. */
  payload(session: Session, happening: Happening): Payload | undefined;
  /** `payload` is the one that the hook answered. */
  understand(reply: string, payload: Payload): Understood;
}
