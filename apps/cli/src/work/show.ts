import type { DigestReply, WorkReply } from '@muster/payload';
import { locateServer } from '@muster/pilot';
import { callTool, contentOf } from '../api-client/call-tool.ts';
import { printableJson } from '../terminal/printable.ts';
import { currentScreen } from '../terminal/screen.ts';
import { digestPage, itemPages, workTable } from './pages.ts';

export interface DigestOptions {
  json?: boolean;
  since?: string | number;
}

export interface WorkOptions extends DigestOptions {
  unlanded?: boolean;
  repo?: string;
  state?: string[];
  delivery?: string[];
  agent?: string;
  asOf?: string | number;
  all?: boolean;
}

/** Reads a tool's pages, and joins each of its lists. */
async function readWhole<Reply extends { nextCursor?: string }>(
  tool: string,
  args: object,
  lists: (keyof Reply & string)[],
): Promise<Reply> {
  const server = locateServer('lead');
  const read = async (cursor?: string): Promise<Reply> => contentOf(await callTool(server, tool, { ...args, cursor }));
  const pages = [await read()];
  for (let cursor = pages[0]?.nextCursor; cursor && lists.length > 0; cursor = pages.at(-1)?.nextCursor)
    pages.push(await read(cursor));
  if (pages.length === 1) return pages[0] as Reply;
  const joined = lists.flatMap((list) => [
    [list, pages.flatMap((page) => page[list])],
    [`${list}Omitted`, undefined],
  ]);
  return { ...pages[0], ...Object.fromEntries(joined), nextCursor: undefined };
}

export async function showWork(key: string | undefined, options: WorkOptions): Promise<void> {
  const { json, unlanded, agent, all, ...filter } = options;
  const args = { ...filter, key, has: unlanded ? 'unlanded' : undefined, instanceId: agent };
  const reply = await readWhole<WorkReply>('work_status', args, all || key !== undefined ? ['items'] : []);
  if (json) console.log(printableJson(JSON.stringify(reply)));
  else console.log((key === undefined || reply.total === 0 ? workTable : itemPages)(reply, currentScreen()));
}

export async function showDigest({ json, since }: DigestOptions): Promise<void> {
  const lists = ['needsYou', 'irreversibleActs', 'landed', 'unlanded', 'failed'] as const;
  const reply = await readWhole<DigestReply>('team_digest', { since }, [...lists]);
  console.log(json ? printableJson(JSON.stringify(reply)) : digestPage(reply, currentScreen()));
}
