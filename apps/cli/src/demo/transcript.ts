import type { Server } from '@muster/pilot';
import { callTool, contentOf } from '../api-client/call-tool.ts';
import { currentScreen, hang } from '../terminal/screen.ts';

const INDENT = '   ';
const figure = (count: number): string => count.toLocaleString('en');

/** Prints the Lead's side of the demo. Every answer is worded from the reply of the call shown above it. */
export class Transcript {
  private readonly screen = currentScreen();

  constructor(
    private readonly lead: Server,
    private readonly budget: number,
  ) {}

  heading(text: string): void {
    console.log(`\n${this.screen.colors.bold(text)}`);
  }

  async call<Reply>(tool: string, args: object, answer: (reply: Reply) => string[]): Promise<Reply> {
    const { width, colors } = this.screen;
    const result = await callTool(this.lead, tool, args);
    const reply = contentOf<Reply>(result);
    const size = `${figure(Buffer.byteLength(result.content))} of ${figure(this.budget)} bytes`;
    console.log(hang(INDENT, colors.dim(`${tool} ${JSON.stringify(args)}  (${size})`), width));
    for (const line of answer(reply)) console.log(hang(INDENT, line, width));
    return reply;
  }
}
