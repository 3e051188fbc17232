import { text } from 'node:stream/consumers';
import type { Delivery, NoticeType } from '@muster/db';
import { locateServer, request } from '@muster/pilot';
import { type Command, Option } from 'commander';
import { withExample } from '../terminal/example.ts';
import { localTime } from '../terminal/times.ts';

const ROUTE = '/v1/webhook';
const TYPES: NoticeType[] = ['agent.needs_input', 'agent.stalled', 'act.irreversible', 'act.violation'];

type SentDelivery = Omit<Delivery, 'createdAt' | 'error'> & { createdAt: string; error?: string };

interface Shown {
  origin: string;
  types: string[];
}

interface SetOptions {
  on?: string[];
  rotateSecret?: boolean;
  json?: boolean;
}

const outline = ({ origin, types }: Shown): string => `The webhook at ${origin} is told of ${types.join(', ')}.`;

async function set(typed: string, { on: types, rotateSecret, json }: SetOptions): Promise<void> {
  const body = { url: (typed === '-' ? await text(process.stdin) : typed).trim(), types, rotateSecret };
  const webhook = await request<Shown & { secret: string }>(locateServer('ops'), 'PUT', ROUTE, { body });
  if (json) return console.log(JSON.stringify(webhook));
  console.error(`${outline(webhook)} Try it with \`muster webhook test\`. Its signing secret:`);
  console.log(webhook.secret);
}

async function show({ json }: { json?: boolean }): Promise<void> {
  const webhook = await request<Shown & { deliveries: SentDelivery[] }>(locateServer('ops'), 'GET', ROUTE);
  if (json) return console.log(JSON.stringify(webhook));
  const { table } = await import('../terminal/screen.ts');
  const rows = webhook.deliveries.map(({ createdAt, type, state, attempts, error }) => [
    localTime(createdAt),
    type,
    state,
    String(attempts),
    error ?? '-',
  ]);
  console.log(outline(webhook));
  console.log(rows.length > 0 ? table([['WHEN', 'TYPE', 'STATE', 'ATTEMPTS', 'ERROR'], ...rows]) : 'No deliveries.');
}

async function remove(): Promise<void> {
  await request(locateServer('ops'), 'DELETE', ROUTE);
  console.log('Removed the webhook.');
}

async function test(): Promise<void> {
  const { id, state, error } = await request<SentDelivery>(locateServer('ops'), 'POST', `${ROUTE}/test`);
  if (state === 'failed') throw new Error(`The test notice was not delivered: ${error}.`);
  if (state === 'pending') throw new Error('No worker has sent the test notice yet. Run `muster doctor`.');
  console.log(`The receiver accepted test notice ${id}.`);
}

export function addWebhookCommands(program: Command): void {
  const example = 'muster webhook set https://example.com/hooks/muster';
  const webhook = withExample(program.command('webhook'), example).description(
    'be told when an agent needs input, stalls, or does what cannot be undone',
  );
  withExample(webhook.command('set'), example, 'muster webhook set - --on act.violation agent.stalled < slack-url.txt')
    .description("set the workspace's webhook and print its signing secret")
    .argument('<url>', 'where to post; - reads it from stdin, which keeps it out of the shell history')
    .addOption(new Option('--on <types...>', 'only these notices').choices(TYPES))
    .option('--rotate-secret', 'replace the signing secret')
    .option('--json', 'print {origin, types, secret}')
    .action(set);
  withExample(webhook.command('show'), 'muster webhook show')
    .description('show the webhook and its latest deliveries')
    .option('--json', 'print JSON')
    .action(show);
  withExample(webhook.command('remove'), 'muster webhook remove')
    .description('remove the webhook, with what it has not sent')
    .action(remove);
  withExample(webhook.command('test'), 'muster webhook test')
    .description('send one test notice and say how it went')
    .action(test);
}
