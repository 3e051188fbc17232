import { quoteForShell, readArguments } from './arguments.ts';

interface Wrapper {
  /** Its options that take a value. */
  valued?: string;
  /** Operands of its own before the wrapped command. */
  skip?: number;
  /** With one of these options it runs nothing. */
  inert?: string[];
  /** Its exit code says nothing sure about the wrapped command. */
  hidesExit?: boolean;
}

const WRAPPERS = new Map<string, Wrapper>([
  ['env', { valued: 'u unset C chdir S split-string' }],
  ['sudo', { valued: 'u user g group h host p prompt D chdir', inert: ['l', 'list'] }],
  ['doas', { valued: 'u' }],
  ['command', { inert: ['v', 'V'] }],
  ['builtin', {}],
  ['exec', { valued: 'a' }],
  ['nohup', {}],
  ['time', { valued: 'f format o output' }],
  ['nice', { valued: 'n adjustment' }],
  ['stdbuf', { valued: 'i o e' }],
  ['timeout', { valued: 's signal k kill-after', skip: 1 }],
  ['setsid', { hidesExit: true }],
  ['xargs', { valued: 'I n P L d E a s', hidesExit: true }],
  ['npx', { valued: 'p package' }],
  ['bunx', { valued: 'p package' }],
  ['pnpx', {}],
  ['uvx', { valued: 'from with' }],
  ['corepack', {}],
  ['cross-env', {}],
]);

const RUNNERS = /^(?:(?:npm|pnpm|yarn|bundle) exec|(?:pnpm|yarn) dlx|(?:uv|poetry|pipx|pipenv) run|python[\d.]* -m)$/;
/** They set up an environment, and run what follows `--`. */
const LAUNCHERS = /^(?:(?:op|doppler|infisical|dotenvx) run|(?:aws-vault|mise) exec|dotenv .*)$/;
/** Tools that are mostly installed in a project, where `pnpm` and `yarn` run them by name. */
const LOCAL_TOOLS =
  /^(?:pnpm|yarn) (?:wrangler|vercel|netlify|firebase|cdk|sst|serverless|changeset|lerna|semantic-release|prisma|supabase)$/;
const SHELLS = /^(?:ba|z|da|k|a)?sh$/;
const ASSIGNMENT = /^\w+=/;

/** `/usr/bin/git`, `git.exe` and `vercel@latest` by their plain names. */
export const programName = (word: string): string =>
  word.slice(word.lastIndexOf('/') + 1).replace(/(?<=.)(?:\.exe|\.cmd|@.*)$/, '');

export type Wrapped = { argv: string[]; chdir?: string; hidesExit?: boolean } | { script: string; remote?: boolean };

/** What a command hands on to be run, if it is a wrapper or a shell. `stdin` is its here-document. */
export function unwrap([program = '', ...args]: string[], stdin: string | undefined): Wrapped | undefined {
  if (program === 'eval') return { script: args.join(' ') };
  if (program === 'ssh') {
    const command = readArguments(args, 'b c D E F i J l L o p R').rest.slice(1);
    return { script: command.length > 0 ? command.join(' ') : (stdin ?? ''), remote: true };
  }
  if (SHELLS.test(program)) {
    const { leading, rest } = readArguments(args, 'o O rcfile');
    const flags = leading.map((option) => option.name);
    if (flags.includes('n')) return { script: '' };
    if (flags.includes('c')) return { script: rest[0] ?? '' };
    return rest.length === 0 || flags.includes('s') ? { script: stdin ?? '' } : undefined;
  }
  if (RUNNERS.test(`${program} ${args[0]}`)) return { argv: readArguments(args.slice(1), 'package with').rest };
  if (LOCAL_TOOLS.test(`${program} ${args[0]}`)) return { argv: args };
  if (LAUNCHERS.test(`${program} ${args[0]}`)) return { argv: readArguments(args).afterDashes };
  const wrapper = WRAPPERS.get(program);
  if (!wrapper) return undefined;
  const { leading, rest } = readArguments(args, wrapper.valued);
  if (leading.some((option) => wrapper.inert?.includes(option.name))) return { argv: [] };
  const split = program === 'env' && leading.find((option) => ['S', 'split-string'].includes(option.name))?.value;
  if (split) return { script: ['env', split, ...rest.map(quoteForShell)].join(' ') };
  const start = rest.findIndex((word, index) => index >= (wrapper.skip ?? 0) && !ASSIGNMENT.test(word));
  const chdir = leading.find((option) => ['C', 'chdir'].includes(option.name))?.value;
  return { argv: start < 0 ? [] : rest.slice(start), chdir, hidesExit: wrapper.hidesExit };
}
