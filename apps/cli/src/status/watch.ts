import { setTimeout as sleep } from 'node:timers/promises';
import { printable } from '../terminal/printable.ts';
import { currentScreen, hang } from '../terminal/screen.ts';

const REFRESH_MS = 1000;
const [ENTER_SCREEN, LEAVE_SCREEN] = ['\x1b[?1049h\x1b[?25l', '\x1b[?25h\x1b[?1049l'];
const CLEAR = '\x1b[H\x1b[J';

function paint(frame: string): void {
  const lines = frame.split('\n');
  const room = Math.max(2, process.stdout.rows || 24);
  const shown = lines.length > room ? [...lines.slice(0, room - 1), `… ${lines.length - room + 1} more lines`] : lines;
  process.stdout.write(CLEAR + shown.join('\n'));
}

/** Draws again and again: in place on a terminal, else each new frame below the last. It outlives a server's restart. */
export async function watch(draw: () => Promise<string>, inPlace: boolean): Promise<never> {
  let frame: string | Error = await draw();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(0));
  if (inPlace) {
    process.stdout.write(ENTER_SCREEN);
    process.once('exit', () => process.stdout.write(LEAVE_SCREEN));
  }
  let shown: string | undefined;
  for (;;) {
    // A failure replaces the table: old rows would pass for the team as it is now.
    const text =
      frame instanceof Error ? hang('', `${printable(frame.message)} Trying again.`, currentScreen().width) : frame;
    if (inPlace) paint(text);
    else if (text !== shown) (frame instanceof Error ? console.error : console.log)(text);
    shown = text;
    await sleep(REFRESH_MS);
    frame = await draw().catch((error: Error) => error);
  }
}
