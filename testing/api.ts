import type { WorkspaceAccess } from '@muster/db';
import type { StatusEntry, StatusReply } from '@muster/payload';
import { expect } from 'vitest';

export type Api = ReturnType<typeof apiOf>;
export type TestAgent = Api['lead'];

/** REST and tool calls on one workspace of a running server. */
export function apiOf(local: WorkspaceAccess & { url: string }) {
  /** A string `body` is sent as it is. */
  async function http(method: string, route: string, body?: unknown, token = local.opsToken) {
    const response = await fetch(local.url + route, {
      method,
      headers: {
        ...(token && { authorization: `Bearer ${token}` }),
        ...(body !== undefined && { 'content-type': 'application/json' }),
      },
      body: typeof body === 'string' ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = text && response.headers.get('content-type')?.includes('json');
    return { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : undefined };
  }

  async function succeed(method: string, route: string, body?: unknown, token?: string) {
    const reply = await http(method, route, body, token);
    expect(reply.status, reply.text).toBeLessThan(300);
    return reply.body;
  }

  function agent(instanceId: string, token: string) {
    const route = `/v1/instances/${encodeURIComponent(instanceId)}`;
    /** The parsed `content`, whether the tool succeeded or refused. */
    async function attempt(name: string, args: object = {}) {
      const { success, content } = await succeed('POST', `${route}/tools/${name}`, args, token);
      return { success, content, ...JSON.parse(content) };
    }
    async function tool(name: string, args?: object) {
      const { success, content } = await attempt(name, args);
      expect(success, content).toBe(true);
      return JSON.parse(content);
    }
    const status = (args?: object): Promise<StatusReply> => tool('subordinate_status', args);
    return {
      instanceId,
      token,
      attempt,
      tool,
      status,
      /** One subordinate's entry, by id or name. */
      see: async (name: string) => (await status({ instanceId: name })).subordinates[0] as StatusEntry,
      report: (...events: object[]) => succeed('POST', `${route}/events`, { events: events.flat() }, token),
      inbox: async (waitMs = 0) => (await succeed('GET', `${route}/inbox?waitMs=${waitMs}`, undefined, token)).orders,
    };
  }

  /** Registers an agent under the workspace's Lead, unless `fields` names another supervisor. */
  async function register(name: string, fields: object = {}) {
    const made = await succeed('POST', '/v1/instances', { name, supervisorId: local.leadId, ...fields });
    return agent(made.instanceId, made.token);
  }

  async function allEvents() {
    const events = [];
    for (let after = 0; ; after = events.length) {
      const page = await succeed('GET', `/v1/events?after=${after}&limit=1000`);
      events.push(...page.events);
      if (page.events.length === 0 || events.length >= page.head) return events;
    }
  }

  return { http, agent, register, allEvents, lead: agent(local.leadId, local.leadToken) };
}

/** One request to `/mcp`, as a client with no session makes it. */
export async function overMcp(url: string, token: string, method: string, params: unknown = {}) {
  const response = await fetch(`${url}/mcp`, {
    method: 'POST',
    headers: {
      ...(token && { authorization: `Bearer ${token}` }),
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }),
  });
  const text = await response.text();
  return { status: response.status, text, result: JSON.parse(/^data: ([^\n]*)/m.exec(text)?.[1] ?? text).result };
}
