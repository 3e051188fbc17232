import { locateServer, request } from '@muster/pilot';
import type { Command } from 'commander';
import { withExample } from '../terminal/example.ts';

interface Ticket {
  ticket: string;
  expiresInSeconds: number;
}

async function openBoard({ open }: { open: boolean }): Promise<void> {
  const server = locateServer('ops');
  const { ticket, expiresInSeconds } = await request<Ticket>(server, 'POST', '/v1/board/tickets');
  const link = `${server.url}/board/#ticket=${ticket}`;
  // A launcher may start and still show nothing, as over SSH, so the link is always printed.
  console.log(link);
  const opening = open && (await launchBrowser(link));
  const advice = opening ? 'Opening the board. If no browser appears, open the link above' : 'Open the link above';
  console.error(`${advice}: it signs you in once, within ${expiresInSeconds / 60} minutes.`);
}

async function launchBrowser(link: string): Promise<boolean> {
  const { default: open } = await import('open');
  return open(link).then(
    () => true,
    () => false,
  );
}

export function addBoardCommands(program: Command): void {
  withExample(program.command('board'), 'muster board', 'muster board --no-open')
    .description('open the fleet in your browser, signed in')
    .option('--no-open', 'only print the sign-in link')
    .action(openBoard);
}
