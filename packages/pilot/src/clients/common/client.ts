import type { Abilities, Reply, Signal } from '../../conversation/signal.ts';
import type { CallSignal } from '../../evidence/calls/tool-call.ts';
import type { Turn, TurnResult } from '../../sdk-types/api.ts';
import type { Connection } from '../../state/connections.ts';
import type { TranscriptCursor } from '../../state/tokens.ts';
import type { Edit } from './edits.ts';

/** All that Muster knows of one coding client. */
export interface Client extends ClientHooks {
  /** As its makers write it. */
  title: string;
  /** The version in which its declarations were seen to hold. */
  triedWith: string;
  /** What it declares from its API alone, and was never seen to do. */
  untried?: ('continuations' | 'waking')[];
  executable: string;
  /** The variable that tells the commands of a conversation its session id; null if it sets none. */
  sessionVariable: string | null;
  settings: ClientSettings;
  engine: ClientEngine;
}

/** The half that a hook loads. A client's `hooks.ts` exports it as `hooks`, and imports neither settings nor engine. */
export interface ClientHooks {
  /** What `muster connect` and `muster hook` call it, and the name of its folder. */
  name: string;
  can: Abilities;
  /** Nothing for a payload that Muster has no use for. Throws for one that it cannot read. */
  readPayload(payload: Payload, env: NodeJS.ProcessEnv): Heard | undefined;
  /** What the hook prints. */
  writeReply(reply: Reply, payload: Payload): string;
  readTranscript(file: string | undefined, cursor?: TranscriptCursor): TranscriptCursor;
  /** The exit code of a call that never reported back, if the transcript has it. */
  exitCodeInTranscript?(transcript: string | undefined, callId: string): number | undefined;
  /** Null if an idle conversation cannot be woken. */
  waking: Waking | null;
}

/** The JSON object on a hook's stdin. */
export type Payload = Record<string, unknown>;

/** A signal, and the conversation that it came from. */
export interface Heard {
  signal: Signal;
  sessionId: string;
  cwd: string;
  transcript?: string;
  /** Given with each signal of a sub-agent whose tokens are not in the conversation's transcript. */
  subagentTranscript?: string;
  /** The newest sub-agents' transcripts, from a client whose signals name no sub-agent. */
  subagentTranscripts?: string[];
}

interface Waking {
  /** Who waits for an order: a hook that the client keeps in the background, or a process that a hook leaves behind. */
  waiter: 'hook' | 'process';
  /** Whether this conversation can be woken at all. */
  isPossible(env: NodeJS.ProcessEnv): boolean;
  /** Starts a turn with `message`. Gives the code that the waiter exits with. */
  wake(sessionId: string, message: string): Promise<number>;
}

/** What a client's settings should say of Muster. With no `connection`, nothing. */
export interface Setup {
  folder?: string;
  connection?: Connection;
  previous?: Connection;
  /** Node and the program, as absolute paths: a client's PATH is not the shell's. */
  program: [node: string, script: string];
  dataDir: string;
  env: NodeJS.ProcessEnv;
}

/** A line of `muster doctor`. */
export interface Diagnosis {
  ok: boolean;
  detail: string;
  remedy?: string;
}

/** Where a client keeps its settings, and what it asks before it runs a hook. No `folder` means all of the user's. */
export interface ClientSettings {
  /** A folder whose presence shows that the client is installed. */
  home(env: NodeJS.ProcessEnv): string;
  /** What `edits` writes inside a repository, as lines of git's exclude file. */
  repositoryFiles: string[];
  edits(setup: Setup): Edit[];
  /** What a linked worktree needs beside its main checkout's settings. Without this, it needs all of `edits`. */
  worktreeEdits?(setup: Setup): Edit[];
  /** What is left for the user to do after `muster connect`, a sentence each. */
  nextSteps(
    connection: Pick<Connection, 'folder' | 'role' | 'allowOrders'>,
    env: NodeJS.ProcessEnv,
    dryRun: boolean,
  ): string[];
  /** Whether Muster's hooks are installed. The remedy is always to connect again. */
  checkHooks(folder: string | undefined, env: NodeJS.ProcessEnv): Diagnosis;
  /** Whether the client would run them, as far as its files say. */
  checkTrust(folder: string | undefined, env: NodeJS.ProcessEnv): Diagnosis;
  /** For a client that also runs another's hooks in a repository: how Muster's could harm it, if they could. */
  checkBorrowedHooks?(folder: string): Diagnosis | undefined;
}

/** The client with no terminal, as `muster pilot` drives it. */
export interface ClientEngine<Memory = unknown> {
  /** What `muster pilot --engine` calls it. */
  name: string;
  reportsTokens: boolean;
  reportsCost: boolean;
  /** With no terminal it runs hooks even in a folder that the user has not trusted. */
  skipsFolderTrust: boolean;
  /** `extraArgs` are the user's own. Each tool call that the client prints goes to `onSignal`. */
  begin(turn: Turn<Memory>, extraArgs: string[], onSignal: (signal: CallSignal) => void): EngineStream;
}

/** One turn of a client that reads its prompt on stdin and prints a JSON value a line. */
export interface EngineStream {
  argv: string[];
  read(line: unknown): void;
  /** Unset until the client has said how the turn ended. */
  result: TurnResult | undefined;
}

/** How long a waiter waits for an order. */
export const LONGEST_WAIT_SECONDS = 86_400;
