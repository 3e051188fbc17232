import { locateServer } from '@muster/pilot';
import { printableJson } from '../terminal/printable.ts';
import { currentScreen } from '../terminal/screen.ts';
import { agentPage } from './agent-page.ts';
import { readStatus } from './read.ts';
import { teamTable } from './team-table.ts';
import { watch } from './watch.ts';

export interface StatusOptions {
  json?: boolean;
  watch?: boolean;
  all?: boolean;
  asOf?: string | number;
}

export async function showStatus(name: string | undefined, options: StatusOptions): Promise<void> {
  async function draw(): Promise<string> {
    const query = { instanceId: name, scope: options.all ? ('all' as const) : undefined, asOf: options.asOf };
    const reply = await readStatus(locateServer('lead'), query);
    if (options.json) return printableJson(JSON.stringify(reply));
    return (name === undefined ? teamTable : agentPage)(reply, currentScreen());
  }
  if (options.watch) await watch(draw, process.stdout.isTTY === true && !options.json);
  else console.log(await draw());
}
