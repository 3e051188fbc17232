import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { TOOLS } from '@muster/api/tools';
import { expect, type TestContext, test } from 'vitest';
import { end, start, teamsForFile } from '../../../../testing/index.ts';
import { musterBin, scratchEnv, scratchFolder } from '../support/index.ts';

const { pair } = teamsForFile();

const overStdio = (env: object) =>
  new StdioClientTransport({
    command: process.execPath,
    args: [musterBin, 'mcp'],
    env: { ...scratchEnv(scratchFolder()), ...env } as Record<string, string>,
  });

const TRANSPORTS = {
  http: (url: string, token: string) =>
    new StreamableHTTPClientTransport(new URL('/mcp', url), {
      requestInit: { headers: { authorization: `Bearer ${token}` } },
    }),
  stdio: (url: string, token: string) => overStdio({ MUSTER_URL: url, MUSTER_TOKEN: token }),
};

async function connect(transport: Parameters<Client['connect']>[0], { onTestFinished }: TestContext) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(transport);
  onTestFinished(() => client.close());
  return client;
}

const parsed = ({ content }: { content: unknown }) => JSON.parse((content as { text: string }[])[0]?.text ?? '');

// Each waits five seconds for a progress notice, so they wait together.
test.concurrent.for(['http', 'stdio'])(
  'the official client lists and calls the tools over %s',
  async (kind, context) => {
    const { muster, lead, pilot } = await pair();
    const client = await connect(TRANSPORTS[kind](muster.url, lead.token), context);
    const { tools } = await client.listTools();
    expect(tools.map(({ name, annotations }) => [name, annotations?.readOnlyHint === true])).toEqual(
      TOOLS.map(({ name, effect }) => [name, effect === 'reads']),
    );
    expect(Buffer.byteLength(JSON.stringify({ tools }))).toBeLessThan(16_000);
    expect(client.getInstructions()).toContain('subordinate_status');

    const status = await client.callTool({ name: 'subordinate_status', arguments: { maxBytes: '8000' } });
    expect([status.content.length, status.structuredContent, parsed(status).roster.idle]).toEqual([
      1,
      undefined,
      ['Shop'],
    ]);
    const refused = await client.callTool({ name: 'stop_work', arguments: { instanceId: 'Nobody' } });
    expect([refused.isError, parsed(refused).error]).toEqual([true, 'agent_not_found']);

    // The run ends only once a progress notice has arrived, so the wait cannot return without one.
    await pilot.report(start('r1'));
    const waited = await client.callTool(
      { name: 'orchestration_wait_agents', arguments: {} },
      { onprogress: () => void pilot.report(end()) },
    );
    expect(parsed(waited).done).toBe(true);
  },
);

test('with no server, stdio still lists the tools, and a call says what to do', async (context) => {
  const client = await connect(overStdio({}), context);
  expect((await client.listTools()).tools).toHaveLength(TOOLS.length);
  const result = await client.callTool({ name: 'list_subordinates' });
  expect([result.isError, parsed(result).message]).toEqual([true, expect.stringContaining('muster serve')]);
});
