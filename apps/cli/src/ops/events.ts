import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { locateServer, request } from '@muster/pilot';
import type { Command } from 'commander';
import { withExample } from '../terminal/example.ts';
import { printableJson } from '../terminal/printable.ts';
import { wholeNumber } from '../terminal/whole-number.ts';

interface Options {
  after: number;
  limit?: number;
  instanceId?: string;
  follow?: boolean;
}

const PAGE = 200;
const FOLLOW_PAUSE_MS = 500;

async function printEvents({ after, limit = Number.POSITIVE_INFINITY, instanceId, follow }: Options): Promise<void> {
  const server = locateServer('ops');
  let position = after;
  let wanted = limit;
  while (wanted > 0) {
    const query = { after: `${position}`, limit: `${Math.min(wanted, PAGE)}`, ...(instanceId && { instanceId }) };
    const route = `/v1/events?${new URLSearchParams(query)}`;
    const { events, head } = await request<{ events: { position: number }[]; head: number }>(server, 'GET', route);
    for (const event of events) {
      if (!process.stdout.write(`${printableJson(JSON.stringify(event))}\n`)) await once(process.stdout, 'drain');
      position = event.position;
      wanted--;
    }
    if (events.length > 0 && position < head) continue;
    if (!follow) return;
    await sleep(FOLLOW_PAUSE_MS);
  }
}

export function addEventsCommand(program: Command): void {
  withExample(
    program.command('events'),
    'muster events --after 400 --limit 20',
    'muster events --instance-id shop --follow',
  )
    .description('print the log, oldest first, one JSON event a line')
    .option('--after <position>', 'start after this position', wholeNumber(0), 0)
    .option('--limit <count>', 'stop after this many events', wholeNumber(1))
    .option('--instance-id <id>', "only this agent's events")
    .option('-f, --follow', 'keep printing events as they arrive')
    .action(printEvents);
}
