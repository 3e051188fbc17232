/** What a client writes to a hook's stdin. */
export type Payload = Record<string, unknown>;

export interface Session {
  id: string;
  turnId: string;
  cwd: string;
  transcript: string;
}

/** A tool call in no client's words. Paths are absolute. */
export type Tool =
  | { kind: 'shell'; command: string }
  | { kind: 'write'; path: string; content: string }
  | { kind: 'read'; path: string }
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
  | { kind: 'interrupted' }
  | { kind: 'idled' }
  | { kind: 'closed' };

/** All that the simulator knows of one coding client. */
export interface Client {
  /** As `muster connect` takes it. */
  name: string;
  /** Whether it has a tool that makes a worktree and moves the conversation there. */
  entersWorktrees: boolean;
  /** The shell commands that the settings under `home` run for this payload. */
  hookCommands(home: string, payload: Payload): string[];
  /** Nothing, where the client runs no hook. It also writes what the client would put in its transcript. */
  payload(session: Session, happening: Happening): Payload | undefined;
  /** Whether a hook's reply at the end of a turn keeps the turn going. */
  carriesOn(reply: string): boolean;
}
