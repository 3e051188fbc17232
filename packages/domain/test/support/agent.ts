import {
  type AgentConfig,
  AgentReplay,
  classOf,
  clockCorrection,
  entryOf,
  judge,
  NO_PRESENCE,
  openStretchOf,
  ownWarningsOf,
  parseReport,
  preparePilotEvent,
  type StoredEvent,
  tryDecode,
  vitalsOf,
} from '../../src/index.ts';

export const START = Date.parse('2026-08-11T00:00:00Z');
export const MINUTE = 60_000;

export interface Sent {
  type: string;
  data: object;
  at?: string;
}

export const event = (type: string, data: object = {}): Sent => ({ type, data });
export const start = (runId: string, rest: object = {}) =>
  event('run.started', { runId, objective: 'Work through open bugs', ...rest });
export const end = (outcome = 'completed', rest: object = {}) => event('run.ended', { outcome, ...rest });
export const work = (key: string, rest: object = {}) => event('work.started', { key, ...rest });
export const act = (kind: string, ok: boolean | null = true, rest: object = {}) =>
  event('act.recorded', { kind, summary: kind, ok, ...rest });
export const goal = (runId: string, rest: object = {}) =>
  event('order.issued', { orderId: `o-${runId}`, kind: 'goal', by: 'lead', runId, objective: 'Fix it', ...rest });
export const iso = (time: number) => new Date(time).toISOString();

/** Each file is its hash, or its own fields. */
export function tree(files: Record<string, string | object>, rest: object = {}) {
  const listed = Object.entries(files).map(([path, file]) => ({
    path,
    status: 'modified',
    ...(typeof file === 'string' ? { hash: file } : file),
  }));
  return event('tree.observed', { repo: { name: 'shop', host: 'box', path: '/src/shop' }, files: listed, ...rest });
}
export const baseline = (files: Record<string, string | object>, rest: object = {}) =>
  tree(files, { baseline: true, ...rest });

/** One agent's log, through the same validation, preparation and fold as on the server, under a clock that the test moves. */
export class TestAgent {
  readonly replay = new AgentReplay();
  readonly log: StoredEvent[] = [];
  readonly bodies = new Map<number, string>();
  now = START;
  presence = NO_PRESENCE;

  constructor(
    config: AgentConfig = {},
    readonly instanceId = 'shop',
    private position = 0,
  ) {
    this.send(event('agent.registered', { name: instanceId, supervisorId: 'lead', config }));
  }

  get state() {
    return this.replay.state;
  }

  send(...events: Sent[]) {
    return this.sendAt(undefined, ...events);
  }

  /** `sentAt` is what the sender's clock says now. */
  sendAt(sentAt: string | undefined, ...events: Sent[]) {
    for (const sent of events) {
      const [parsed] = entryOf(sent.type)?.writer === 'server' ? [] : parseReport(structuredClone(sent)).events;
      const prepared = parsed && preparePilotEvent(this.instanceId, parsed, clockCorrection(sentAt, this.now));
      const position = ++this.position;
      const data = prepared?.data ?? JSON.stringify(sent.data);
      const stored = {
        position,
        instanceId: this.instanceId,
        type: sent.type,
        version: 1,
        at: prepared?.at ?? this.now,
        recordedAt: this.now,
        data,
      };
      this.log.push(stored);
      if (prepared?.body !== undefined) this.bodies.set(position, prepared.body);
      const failure = this.replay.apply(tryDecode(stored));
      if (failure) throw new Error(failure.error);
    }
    return this;
  }

  wait(minutes: number) {
    this.now += minutes * MINUTE;
    return this;
  }

  heartbeat(everySeconds: number) {
    this.presence = { seenAt: this.now, heartbeatAt: this.now, everySeconds };
    return this;
  }

  get verdict() {
    return judge(vitalsOf(this.state), this.presence, this.now);
  }

  /** Such as `stalled no_progress`. */
  get activity() {
    return [this.verdict.activity, this.verdict.reason].filter(Boolean).join(' ');
  }

  get classes() {
    const checkout = this.state.repo;
    const files = checkout?.snapshot?.files ?? [];
    return (
      checkout &&
      Object.fromEntries(files.map((file) => [file.path, classOf(file, checkout, openStretchOf(this.state))]))
    );
  }

  file(path: string) {
    return this.state.repo?.snapshot?.files.find((file) => file.path === path);
  }

  get warnings() {
    return Object.fromEntries(ownWarningsOf(this.state).map(({ code, message }) => [code, message]));
  }
}
