import { parseArgs } from 'node:util';

export interface Arguments {
  operands: string[];
  /** The operands that follow `--`. */
  afterDashes: string[];
  has(...options: string[]): boolean;
  /** The last value given to any of these options. */
  value(...options: string[]): string | undefined;
  values(...options: string[]): string[];
  /** The arguments from the first operand on, untouched: what a wrapper or a subcommand receives. */
  rest: string[];
  /** The options before the first operand, in order. */
  leading: { name: string; value?: string }[];
}

/** Reads another program's arguments. `valued` names, without dashes, its options that take a value. */
export function readArguments(args: string[], valued = ''): Arguments {
  const options = Object.fromEntries(valued.split(' ').map((name) => [name, { type: 'string' as const }]));
  const { tokens } = parseArgs({ args: args.map(boundCluster), options, strict: false, tokens: true });
  const given = tokens.filter((token) => token.kind === 'option');
  const operands = tokens.filter((token) => token.kind === 'positional');
  const dashes = tokens.find((token) => token.kind === 'option-terminator')?.index ?? args.length;
  const first = operands[0]?.index ?? args.length;
  return {
    operands: operands.map((token) => token.value),
    afterDashes: args.slice(dashes + 1),
    has: (...names) => given.some((token) => names.includes(token.name)),
    value: (...names) => given.findLast((token) => names.includes(token.name))?.value,
    values: (...names) => given.flatMap((token) => (names.includes(token.name) ? (token.value ?? []) : [])),
    rest: args.slice(first),
    leading: given.filter((token) => token.index < first),
  };
}

/** `parseArgs` makes an argument of each letter in `-abc`, on the stack. */
const boundCluster = (word: string): string => (/^-[^-]/.test(word) ? word.slice(0, 256) : word);

export const quoteForShell = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
