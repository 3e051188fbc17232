import { runInNewContext } from 'node:vm';
import { maskCredentials, splitCut } from '@muster/domain';
import { type AndOr, type Command, forEachChild, parse, type SyntaxNode, type Word } from 'unbash';
import { changeFolder, type Folder } from './folders.ts';
import { programName, unwrap } from './wrappers.ts';

/** What the exit code of the whole line tells about one command in it. */
export interface Standing {
  /** Zero means that it ran and succeeded. */
  zeroProves: boolean;
  /** Any other code means that it failed or never ran. */
  nonZeroRefutes: boolean;
  /** It may still be running. */
  background: boolean;
}

/** One program call, with `sudo`, `env`, `npx`, `bash -c` and the like peeled off. */
export interface SimpleCommand extends Standing {
  argv: string[];
  folder: Folder;
  /** As it was written. */
  text: string;
  /** Its here-document. */
  stdin?: string;
}

export interface ShellLine {
  commands: SimpleCommand[];
  /** Where it leaves a shell that lives on. */
  endsIn: Folder;
  /** It is too long or too deep, so `commands` may lack some. */
  unread: boolean;
}

interface Scope {
  folder: Folder;
  variables: Map<string, string>;
}

/** Bounds the work on input such as a function that calls itself. */
const MOST_STEPS = 20_000;
const DEEPEST = 200;
const MOST_WORDS = 2000;
const LONGEST_VARIABLE = 1024;
/** The parser is slow on some long input and cannot be asked to stop, so such a line is read under a timer. */
const TIMED_FROM_CHARS = 1000;
/** For a line as long as a hook takes. A longer one, from another reporter, gets more. */
const READING = { ms: 500, chars: 300_000 };

const opaque = (standing: Standing): Standing => ({ ...standing, zeroProves: false, nonZeroRefutes: false });

/** One hook asks several things of the same line, and a long one is read once. */
let latest: { line: string; reading: ShellLine } | undefined;

/** Nothing is run, and broken syntax gives what can be read. */
export function readLine(line: string): ShellLine {
  if (latest?.line === line) return latest.reading;
  const walk = new Walk();
  const scope: Scope = { folder: '.', variables: new Map() };
  const standing = { zeroProves: true, nonZeroRefutes: true, background: false };
  const read = (): void => walk.script(line.replace(/^\ufeff/, '').replaceAll('\r\n', '\n'), scope, standing);
  try {
    if (line.length < TIMED_FROM_CHARS) read();
    else runInNewContext('read()', { read }, { timeout: READING.ms * Math.ceil(line.length / READING.chars) });
  } catch {
    walk.gaveUp = true;
  }
  const isCut = splitCut(line).omitted > 0;
  // What was cut off may decide the exit code.
  const commands = isCut ? walk.found.map((command) => ({ ...command, ...opaque(command) })) : walk.found;
  const unread = walk.gaveUp || isCut;
  const reading = { commands, endsIn: unread ? null : scope.folder, unread };
  if (line.length >= TIMED_FROM_CHARS) latest = { line, reading };
  return reading;
}

/** Every program that a shell line may call, in order. */
export const simpleCommands = (line: string): SimpleCommand[] => readLine(line).commands;

class Walk {
  readonly found: SimpleCommand[] = [];
  private readonly functions = new Map<string, SyntaxNode>();
  gaveUp = false;
  private steps = 0;
  /** Where in `found` the newest `exit` is that may give 0. */
  private lastExit = -1;
  private depth = 0;

  script(source: string, scope: Scope, standing: Standing): void {
    this.steps += source.length / 1000;
    const script = parse(source);
    this.visit(script, scope, script.errors?.length ? opaque(standing) : standing);
  }

  private visit(node: SyntaxNode, scope: Scope, standing: Standing): void {
    if (this.isSpent()) return;
    this.depth++;
    this.descend(node, scope, standing);
    this.depth--;
  }

  private isSpent(): boolean {
    const spent = ++this.steps > MOST_STEPS || this.depth > DEEPEST;
    this.gaveUp ||= spent;
    return spent;
  }

  private descend(node: SyntaxNode, scope: Scope, standing: Standing): void {
    if (node.type === 'Script' || node.type === 'CompoundList') {
      const before = this.found.length;
      for (const statement of node.commands) {
        const decides = statement === node.commands.at(-1) && this.lastExit < before;
        this.visit(statement, scope, decides ? standing : opaque(standing));
      }
    } else if (node.type === 'Statement') {
      if (node.background) this.visit(node.command, { ...scope }, { ...opaque(standing), background: true });
      else this.visit(node.command, scope, standing);
    } else if (node.type === 'AndOr') {
      const inChain = chainOf(node, standing);
      for (const [index, part] of node.commands.entries()) this.visit(part, scope, inChain(index));
    } else if (node.type === 'Pipeline') {
      const negated = node.prefixes.some((prefix) => prefix.type === 'Negation');
      // Under `pipefail` any stage can fail the pipeline.
      const last = { ...standing, nonZeroRefutes: standing.nonZeroRefutes && node.commands.length === 1 };
      for (const stage of node.commands) {
        this.visit(stage, { ...scope }, stage === node.commands.at(-1) && !negated ? last : opaque(standing));
      }
    } else if (node.type === 'Command') this.command(node, scope, standing);
    else if (node.type === 'Function') this.functions.set(node.name.value, node.body);
    else if (node.type === 'BraceGroup') this.visit(node.body, scope, standing);
    else if (node.type === 'Subshell') this.visit(node.body, { ...scope }, standing);
    else {
      const inner = node.type === 'CommandExpansion' || node.type === 'ProcessSubstitution' ? { ...scope } : scope;
      forEachChild(node, (child) => {
        this.visit(child, inner, node.type === 'Redirected' && child === node.command ? standing : opaque(standing));
      });
    }
  }

  private command(node: Command, scope: Scope, standing: Standing): void {
    forEachChild(node, (child) => {
      if (/\$\(|`|[<>]\(/.test('text' in child ? child.text : '$(')) this.visit(child, scope, opaque(standing));
    });
    const expand = (word: Word): string =>
      word.value.replace(/\$(?:(\w+)|\{(\w+)\})/g, (whole, bare, braced) =>
        word.text.startsWith("'") ? whole : (scope.variables.get(bare ?? braced) ?? whole),
      );
    for (const item of node.name ? node.args : node.prefix) {
      if (item.type !== 'Assignment' || item.value.type !== 'Word') continue;
      const value = expand(item.value);
      if (value.length > LONGEST_VARIABLE) continue;
      // Away from its name, a secret could no longer be told from other text.
      scope.variables.set(item.name, maskCredentials(`${item.name}=${value}`).slice(item.name.length + 1));
    }
    if (!node.name) return;
    const words = [node.name, ...node.args.slice(0, MOST_WORDS)];
    const argv = words.map((word) => (word.type === 'Word' ? expand(word) : word.text));
    const input = node.redirects.findLast(({ type }) => type === 'HereDoc' || type === 'HereString');
    const stdin = input?.type === 'HereDoc' ? input.body.text : input?.target?.value;
    this.call(argv, stdin, words.map((word) => word.text).join(' '), scope, standing);
  }

  private call(words: string[], stdin: string | undefined, text: string, scope: Scope, standing: Standing): void {
    const [first, ...args] = words;
    this.steps += words.length / 100;
    if (first === undefined || this.isSpent()) return;
    const argv = [programName(first), ...args];
    const body = this.functions.get(first);
    const inner = unwrap(argv, stdin);
    if (first === 'exit' && !/^[1-9]/.test(args[0] ?? '')) this.lastExit = this.found.length;
    if (body) this.visit(body, scope, opaque(standing));
    else if (first === 'cd' || first === 'pushd') scope.folder = changeFolder(scope.folder, args.at(-1) ?? '~');
    else if (first === 'popd') scope.folder = null;
    else if (!inner) this.found.push({ argv, folder: scope.folder, text, stdin, ...standing });
    else if ('script' in inner)
      this.script(inner.script, { ...scope, ...(inner.remote && { folder: null }) }, standing);
    else {
      const moved = inner.chdir ? { ...scope, folder: changeFolder(scope.folder, inner.chdir) } : scope;
      this.call(inner.argv, stdin, text, moved, inner.hidesExit ? opaque(standing) : standing);
    }
  }
}

/** The standing of each part of a chain, by its place. */
function chainOf({ operators }: AndOr, standing: Standing): (index: number) => Standing {
  const [lastOr, lastAnd] = [operators.lastIndexOf('||'), operators.lastIndexOf('&&')];
  return (index) => ({
    background: standing.background,
    zeroProves: standing.zeroProves && (lastOr < 0 || lastOr < index - 1),
    nonZeroRefutes: standing.nonZeroRefutes && lastAnd < index,
  });
}
