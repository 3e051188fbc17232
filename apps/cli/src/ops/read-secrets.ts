import { readFile } from 'node:fs/promises';
import { createInterface } from 'node:readline';
import { buffer } from 'node:stream/consumers';

/** With no output stream, readline echoes nothing. Every line of a paste is taken, so none spills into the shell. */
async function askUnseen(): Promise<string> {
  const terminal = createInterface({ input: process.stdin, terminal: true });
  const lines: string[] = [];
  terminal.on('SIGINT', () => {
    terminal.close();
    process.exit(130);
  });
  console.error('Paste the text to erase, which is not shown. End with an empty line.');
  for await (const line of terminal) {
    if (line === '') break;
    lines.push(line);
  }
  terminal.close();
  return lines.join('\n');
}

async function readText(file: string | undefined): Promise<string> {
  if (file === undefined && process.stdin.isTTY) return askUnseen();
  const bytes = file === undefined ? await buffer(process.stdin) : await readFile(file);
  return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
}

/** One text a line, so that a key of many lines is found whatever line ends it was stored with. */
export async function readSecrets(typed: string | undefined, file: string | undefined): Promise<string[]> {
  return (typed ?? (await readText(file))).split(/[\r\n]+/).flatMap((line) => line.trim() || []);
}
