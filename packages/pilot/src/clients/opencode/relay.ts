import { type ChildProcess, execFile } from 'node:child_process';
import { appendFileSync, mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { joinContext, type Reply } from '../../conversation/signal.ts';
import { asRecord, asText } from '../../system/loose-json.ts';
import type { Payload } from '../common/client.ts';
import type { PluginSetup } from './plugin-setup.ts';

export interface Part {
  id?: string;
  type: string;
  text?: string;
  synthetic?: boolean;
}

export interface ToolInput {
  tool: string;
  sessionID: string;
  callID: string;
}

/** OpenCode's own tools give `output`, and an MCP server's give `content`. */
export interface ToolOutput {
  output?: string;
  content?: Part[];
  metadata?: { exit?: unknown };
}

/** The part of OpenCode's API that the plugin uses. */
export interface Api {
  session: {
    get(request: { path: { id: string } }): Promise<{ data?: { parentID?: string } }>;
    abort(request: { path: { id: string } }): Promise<unknown>;
    promptAsync(request: { path: { id: string }; body: { parts: Part[] } }): Promise<unknown>;
  };
}

interface Session {
  id: string;
  /** Its own id, unless it is a sub-agent's. */
  conversationId: string;
  started?: boolean;
  /** A turn is under way, and nothing has told the hook of its end. */
  busy?: boolean;
  answer?: string;
  /** The message whose usage was written last. */
  counted?: unknown;
  waiter?: ChildProcess;
}

const HOOK_TIMEOUT_MS = 10_000;
const NO_REPLY: Reply = { context: [] };

/** Turns what happens in OpenCode into the hook's payloads, and carries out the replies. No failure of the hook reaches the agent. */
export class Relay {
  /** The names of the MCP servers. */
  servers: string[] = [];
  private readonly sessions = new Map<string, Promise<Session>>();
  private readonly calls = new Map<unknown, Payload>();
  /** OpenCode does not wait for its events, so each conversation's payloads are queued to keep their order. */
  private readonly queues = new Map<string, Promise<Reply>>();

  constructor(
    private readonly api: Api,
    private readonly directory: string,
    private readonly setup: PluginSetup & { hook: string[] },
  ) {}

  async conversationId(sessionId: string): Promise<string> {
    return (await this.session(sessionId)).conversationId;
  }

  async prompt(sessionId: string, parts: Part[]): Promise<void> {
    const session = await this.session(sessionId);
    const { started } = session;
    Object.assign(session, { started: true, busy: true, answer: undefined });
    if (session.conversationId !== sessionId) {
      await this.tell(session, 'SubagentStart');
      return;
    }
    const opening = started ? NO_REPLY : await this.tell(session, 'SessionStart');
    const typed = parts.filter(({ type, synthetic }) => type === 'text' && !synthetic);
    const { context } = await this.tell(session, 'UserPromptSubmit', {
      prompt: typed.map(({ text }) => text).join('\n'),
    });
    const [text, last] = [joinContext([...opening.context, ...context]), parts.at(-1)];
    if (text && last) parts.push({ ...last, id: `${last.id}m`, type: 'text', text, synthetic: true });
  }

  async beforeCall({ tool, sessionID, callID }: ToolInput, input: unknown): Promise<void> {
    const session = await this.session(sessionID);
    const server = this.servers.filter((name) => tool.startsWith(`${name}_`)).sort((a, b) => b.length - a.length)[0];
    const name = server ? `mcp__${server}__${tool.slice(server.length + 1)}` : tool;
    const call = { tool_name: name, tool_input: input, tool_use_id: callID };
    const { deny, halt } = await this.tell(session, 'PreToolUse', call);
    if (halt) await this.abort(session);
    if (deny) throw new Error(deny);
    this.calls.set(callID, call);
  }

  async afterCall({ sessionID, callID }: ToolInput, result: ToolOutput = {}): Promise<void> {
    const session = await this.session(sessionID);
    const response = { content: result.content ?? result.output, exit: result.metadata?.exit };
    const call = this.takeCall(callID);
    const { context, halt } = await this.tell(session, 'PostToolUse', { ...call, tool_response: response });
    const text = joinContext(context);
    if (text && result.content) result.content.push({ type: 'text', text });
    else if (text) result.output = `${result.output ?? ''}\n\n${text}`;
    if (halt) await this.abort(session);
  }

  async event(type: string, properties: Payload): Promise<void> {
    const { sessionID, info, part, status, error, tool } = properties;
    const known = this.sessions.get(String(sessionID));
    if (!known) return;
    const session = await known;
    if (type === 'message.updated') this.noteUsage(session, asRecord(info));
    if (type === 'message.part.updated') await this.notePart(session, asRecord(part));
    if (type === 'permission.asked')
      await this.tell(session, 'PermissionRequest', this.calls.get(asRecord(tool).callID));
    if (type === 'session.status' && asRecord(status).type === 'retry') await this.tell(session, 'Retry', { status });
    if (type === 'session.error') await this.endTurn(session, 'StopFailure', { error });
    if (type === 'session.idle') await this.endTurn(session, 'Stop', { last_assistant_message: session.answer });
    if (type === 'session.deleted') await this.endSession(session, 'deleted');
  }

  async close(): Promise<void> {
    await Promise.all([...this.sessions.values()].map(async (session) => this.endSession(await session, 'exit')));
  }

  private session(id: string): Promise<Session> {
    const find = async (): Promise<Session> => {
      const parent = (await this.api.session.get({ path: { id } }).catch(() => undefined))?.data?.parentID;
      return { id, conversationId: parent ? await this.conversationId(parent) : id };
    };
    const session = this.sessions.get(id) ?? find();
    this.sessions.set(id, session);
    return session;
  }

  private takeCall(id: unknown): Payload | undefined {
    const call = this.calls.get(id);
    this.calls.delete(id);
    return call;
  }

  private async notePart(session: Session, { type, text, time, state, callID }: Payload): Promise<void> {
    // The parts of a prompt have no time.
    if (type === 'text' && asRecord(time).end) session.answer = asText(text);
    const { status, error } = asRecord(state);
    const call = type === 'tool' && status === 'error' && this.takeCall(callID);
    if (call) await this.tell(session, 'PostToolUseFailure', { ...call, error });
  }

  private noteUsage(session: Session, { id, role, time, modelID, tokens, cost }: Payload): void {
    if (role !== 'assistant' || !asRecord(time).completed || session.counted === id) return;
    session.counted = id;
    try {
      mkdirSync(this.setup.transcripts, { recursive: true, mode: 0o700 });
      appendFileSync(this.transcriptOf(session), `${JSON.stringify({ modelID, tokens, cost })}\n`);
    } catch {
      // A data folder that cannot be written fails the hook too, and `muster doctor` names it.
    }
  }

  private transcriptOf({ conversationId }: Session): string {
    return join(this.setup.transcripts, `${basename(conversationId)}.jsonl`);
  }

  private async endTurn(session: Session, event: string, fields: Payload): Promise<void> {
    if (!session.busy) return;
    session.busy = false;
    if (session.conversationId !== session.id) {
      await this.tell(session, 'SubagentStop');
      return;
    }
    // `opencode run` exits as its turn ends, and would drop an order that it took then.
    const exits = process.argv.slice(2).includes('run');
    const { carryOn } = await this.tell(session, event, { ...fields, exits });
    if (carryOn) await this.send(session, carryOn);
    else if (this.setup.wake && !exits) this.waitForOrder(session);
  }

  private async endSession(session: Session, reason: string): Promise<void> {
    this.sessions.delete(session.id);
    session.waiter?.kill();
    if (session.conversationId === session.id) await this.tell(session, 'SessionEnd', { reason });
  }

  private waitForOrder(session: Session): void {
    session.waiter?.kill();
    const [node = '', ...words] = this.setup.hook;
    session.waiter = execFile(node, [...words, '--wait', `--session=${session.id}`], (error, _stdout, message) => {
      if (error?.code === 2 && !session.busy) void this.send(session, message.trim());
    });
  }

  private async send({ id }: Session, text: string): Promise<void> {
    await this.api.session.promptAsync({ path: { id }, body: { parts: [{ type: 'text', text }] } }).catch(() => {});
  }

  private async abort({ id }: Session): Promise<void> {
    await this.api.session.abort({ path: { id } }).catch(() => {});
  }

  private tell(session: Session, event: string, fields: Payload = {}): Promise<Reply> {
    const { id, conversationId } = session;
    const payload = JSON.stringify({
      hook_event_name: event,
      session_id: conversationId,
      agent_id: id === conversationId ? undefined : id,
      cwd: this.directory,
      transcript_path: this.transcriptOf(session),
      ...fields,
    });
    const earlier = this.queues.get(conversationId) ?? Promise.resolve(NO_REPLY);
    const reply = earlier.then(() => this.runHook(payload)).catch(() => NO_REPLY);
    this.queues.set(conversationId, reply);
    return reply;
  }

  private async runHook(payload: string): Promise<Reply> {
    const [node = '', ...words] = this.setup.hook;
    const printed = await new Promise<string>((resolve) => {
      const child = execFile(node, words, { timeout: HOOK_TIMEOUT_MS }, (_error, stdout) => resolve(stdout));
      child.stdin?.on('error', () => {}).end(payload);
    });
    return printed ? JSON.parse(printed) : NO_REPLY;
  }
}
