import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import { findCheckout, realPath } from '../git/checkout.ts';
import { readArguments } from '../shell/arguments.ts';
import { changeFolder } from '../shell/folders.ts';
import { GIT_VALUED } from '../shell/inert.ts';
import { simpleCommands } from '../shell/simple-commands.ts';
import { mayChangeTree, PILOT_TOOLS, type ToolCall } from './tool-call.ts';

/** What a call may do in one checkout. */
export interface Reach {
  checkout: string;
  /** The only files that it writes there. Without them it may write any. */
  files?: string[];
  /** It has git put files there, whose content is not the caller's. */
  bringsIn?: boolean;
  /** One of its arguments is a path in there, which it may only be reading. */
  onlyMentioned?: boolean;
}

const MOST_CHECKOUTS = 6;
const MOST_PATHS = 64;
const MOST_FILES = 200;
/** A longer command is taken to write where it stands, so that a hook does not parse it twice. */
const LONGEST_READ_COMMAND = 50_000;

const READERS = new Set(
  'ls cat head tail grep egrep rg wc pwd echo printf nl cut tr which stat file du diff jq true test sleep'.split(' '),
);
const GIT_READERS = new Set('status log diff show blame grep ls-files rev-parse'.split(' '));
const GIT_BRINGERS = new Set('merge pull rebase cherry-pick am stash reset'.split(' '));
const REDIRECTION = />[>|]?\s*(?!&[\d-]|\/dev\/null\b)(?:"([^"]+)"|'([^']+)'|([^\s;|&()<>]+))/g;

interface Command {
  argv: string[];
  folder: string;
  /** For git, the subcommand and its arguments. */
  git?: string[];
}

function commandsOf(line: string, cwd: string): Command[] {
  return simpleCommands(line).map(({ argv, folder }) => {
    if (argv[0] !== 'git') return { argv, folder: resolve(cwd, folder ?? '.') };
    const { leading, rest } = readArguments(argv.slice(1), GIT_VALUED);
    const moved = leading.reduce(
      (from, { name, value = '.' }) => (name === 'C' ? changeFolder(from, value) : from),
      folder,
    );
    return { argv, folder: resolve(cwd, moved ?? '.'), git: rest };
  });
}

function onlyReads({ argv: [program = '', ...args], git }: Command): boolean {
  if (git) return GIT_READERS.has(git[0] ?? '') && !git.some((word) => word.startsWith('--output'));
  if (program === 'sed') return args[0] === '-n' && /^[\d,$]+p$/.test(args[1] ?? '') && !args.slice(2).some(isOption);
  return READERS.has(program);
}

const isOption = (word: string): boolean => word.startsWith('-');

function bringsIn({ git: [action = '', ...args] = [] }: Command): boolean {
  if (action === 'restore') return args.some((word) => /^(?:-s|--source)/.test(word));
  if (action === 'checkout') return args.indexOf('--') > 0 || (args.length > 1 && !args.some(isOption));
  return GIT_BRINGERS.has(action);
}

/** Each folder of a path costs a question to the file system. */
const isOrdinary = (path: string): boolean => path.length < 1024 && path.split('/').length <= 64;

/** A home folder that is a repository would take in every path, and is slow to read. */
function checkoutAround(path: string, stands: string): string | undefined {
  const checkout = isOrdinary(path) ? findCheckout(path) : undefined;
  if (checkout === undefined || checkout === stands) return checkout;
  return checkout !== homedir() && existsSync(join(checkout, '.git')) ? checkout : undefined;
}

function pathsAmong(words: string[], folder: string): string[] {
  const paths = words.map((word) => word.replace(/^--[\w-]+=/, '')).filter((word) => /^[^\n:]*\//.test(word));
  return paths.flatMap((word) => (isOrdinary(word) && changeFolder(folder, word)) || []);
}

function reachAnywhere(cwd: string, folders: string[], paths: string[], brings = false): Reach[] {
  const reached = new Map<string, Reach>();
  const stands = findCheckout(cwd);
  const add = (path: string, onlyMentioned: boolean): void => {
    const checkout = checkoutAround(path, stands);
    if (checkout && !reached.has(checkout)) reached.set(checkout, { checkout, bringsIn: brings, onlyMentioned });
  };
  for (const folder of [...new Set(folders)].slice(0, MOST_PATHS)) add(folder, false);
  for (const path of [...new Set(paths)].slice(0, MOST_PATHS)) add(path, true);
  return [...reached.values()].slice(0, MOST_CHECKOUTS);
}

function reachOfCommand(line: string, cwd: string): Reach[] {
  if (line.length > LONGEST_READ_COMMAND) return reachAnywhere(cwd, [cwd], []);
  const commands = commandsOf(line, cwd);
  const outputs = [...line.matchAll(REDIRECTION)].map((match) => match[1] ?? match[2] ?? match[3] ?? '');
  const writing = outputs.length > 0 ? commands : commands.filter((command) => !onlyReads(command));
  if (writing.length === 0 && outputs.length === 0) return [];
  const folders = writing.length > 0 ? [...new Set(writing.map(({ folder }) => folder))] : [cwd];
  const paths = [
    ...folders.slice(0, MOST_CHECKOUTS).flatMap((folder) => pathsAmong(outputs, folder)),
    ...writing.flatMap(({ argv, folder }) => pathsAmong(argv.slice(1), folder)),
  ];
  return reachAnywhere(cwd, folders, paths, commands.some(bringsIn));
}

function reachOfFiles(files: string[], cwd: string): Reach[] {
  const reached = new Map<string, string[]>();
  const stands = findCheckout(cwd);
  for (const file of files.filter(isOrdinary).map((name) => realPath(resolve(cwd, name)))) {
    const checkout = checkoutAround(file, stands);
    if (checkout) reached.set(checkout, [...(reached.get(checkout) ?? []), relative(checkout, file)]);
  }
  return [...reached].slice(0, MOST_CHECKOUTS).map(([checkout, names]) => ({ checkout, files: names }));
}

/**
 * The checkouts that a call may change, by its folder, its files and its commands. Starts no process. A client's own
 * tool that names no file reaches none: while it waits for a person or a sub-agent, the changes are theirs.
 */
export function reachOf(call: ToolCall, cwd = call.cwd): Reach[] {
  if (!mayChangeTree(call)) return [];
  if (call.command) return reachOfCommand(call.command, cwd);
  if (!call.mcp) return reachOfFiles(call.files.slice(0, MOST_FILES), cwd);
  if (PILOT_TOOLS.includes(call.mcp.tool)) return [];
  const texts = Object.values(call.mcp.input).filter((value) => typeof value === 'string');
  return reachAnywhere(cwd, [cwd], pathsAmong(texts, cwd));
}
