import { EventSourceParserStream } from 'eventsource-parser/stream';
import { immutableJSONPatch, type JSONPatchDocument } from 'immutable-json-patch';
import type { Change, Watch } from '#replies';
import { open, ServerError, unanswered } from './request.ts';

/** The fleet's clock moves at least every five seconds, so a stream that is silent for this long is dead. */
const SILENCE_MS = 12_000;
const RETRY_MS = 1000;
/** A browser has six connections to a host, so a hidden tab holds none, and comes back for what it missed. */
const HIDDEN_PAUSE_MS = 15_000;

export interface Held {
  data?: unknown;
  error?: ServerError;
}

interface Followed extends Watch {
  held: Held;
  listeners: Set<() => void>;
}

/** The views that the page shows now, all of which share one stream. Each holds only what the server sent. */
const followed = new Map<string, Followed>();
let connection = new AbortController();
let nextConnection: ReturnType<typeof setTimeout> | undefined;

function hold(view: Followed, held: Held): void {
  view.held = held;
  for (const changed of view.listeners) changed();
}

function take(view: Followed, change: Change): void {
  if ('failure' in change) {
    hold(view, { data: view.held.data, error: new ServerError(change.failure) });
    return;
  }
  const data = 'whole' in change ? change.whole : immutableJSONPatch(view.held.data, change.patch as JSONPatchDocument);
  view.version = change.version;
  hold(view, { data });
}

/** Returns only in a hidden tab, once every view is up to date. */
async function listen(views: Followed[], left: AbortSignal): Promise<void> {
  const ended = new AbortController();
  let silence = setTimeout(() => ended.abort(), SILENCE_MS);
  try {
    const watch = JSON.stringify(views.map(({ name, query, version }): Watch => ({ name, query, version })));
    const { body } = await open('board/live', { query: { watch }, signal: AbortSignal.any([left, ended.signal]) });
    const messages = body?.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream()).getReader();
    for (const unheard = new Set(views); unheard.size > 0 || !document.hidden; ) {
      const message = (await messages?.read())?.value;
      if (!message || left.aborted) throw unanswered();
      clearTimeout(silence);
      silence = setTimeout(() => ended.abort(), SILENCE_MS);
      const change: Change = JSON.parse(message.data);
      const view = views[change.watch] as Followed;
      take(view, change);
      unheard.delete(view);
    }
  } finally {
    clearTimeout(silence);
    ended.abort();
  }
}

async function connect(): Promise<void> {
  for (const [key, { listeners }] of followed) if (listeners.size === 0) followed.delete(key);
  const views = [...followed.values()].filter(({ held }) => !held.error?.final);
  if (views.length === 0) return;
  const { signal } = connection;
  try {
    await listen(views, signal);
  } catch (cause) {
    if (signal.aborted) return;
    const error = cause instanceof ServerError ? cause : unanswered();
    for (const view of views) if (!view.held.error?.final) hold(view, { data: view.held.data, error });
  }
  if (!signal.aborted) reconnect(document.hidden ? HIDDEN_PAUSE_MS : RETRY_MS);
}

/** A new stream begins with a fresh reading, sent as a patch of what the page holds. */
export function reconnect(afterMs = 0): void {
  connection.abort();
  connection = new AbortController();
  clearTimeout(nextConnection);
  nextConnection = setTimeout(connect, afterMs);
}

/** `key` is a `Watch` as JSON. Gives the way to stop following. */
export function follow(key: string, changed: () => void): () => void {
  const view: Followed = followed.get(key) ?? { ...JSON.parse(key), held: {}, listeners: new Set() };
  followed.set(key, view);
  if (view.listeners.add(changed).size === 1) reconnect();
  return () => {
    view.listeners.delete(changed);
    if (view.listeners.size === 0) reconnect();
  };
}

export const heldOf = (key: string): Held | undefined => followed.get(key)?.held;

/** Another token may be of another workspace. */
export const forgetViews = (): void => followed.clear();

document.addEventListener('visibilitychange', () => document.hidden || reconnect());
