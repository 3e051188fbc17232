import { maskCredentials } from '@muster/domain';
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

const opaque = (standing: Standing): Standing => ({ ...standing, zeroProves: false, nonZeroRefutes: false });

/** Every program that a shell line may call, in order. Nothing is run, and broken syntax gives what can be read. */
export function simpleCommands(line: string): SimpleCommand[] {
  const walk = new Walk();
  const standing = { zeroProves: true, nonZeroRefutes: true, background: false };
  walk.script(line.replace(/^\ufeff/, '').replaceAll('\r\n', '\n'), { folder: '.', variables: new Map() }, standing);
  return walk.found;
}

class Walk {
  readonly found: SimpleCommand[] = [];
  private readonly functions = new Map<string, SyntaxNode>();
  private steps = 0;
  private depth = 0;

  script(source: string, scope: Scope, standing: Standing): void {
    this.steps += source.length / 1000;
    const script = parse(source);
    this.visit(script, scope, script.errors?.length ? opaque(standing) : standing);
  }

  private visit(node: SyntaxNode, scope: Scope, standing: Standing): void {
    if (++this.steps > MOST_STEPS || this.depth > DEEPEST) return;
    this.depth++;
    this.descend(node, scope, standing);
    this.depth--;
  }

  private descend(node: SyntaxNode, scope: Scope, standing: Standing): void {
    if (node.type === 'Script' || node.type === 'CompoundList') {
      const before = this.found.length;
      for (const statement of node.commands) {
        const decides = statement === node.commands.at(-1) && !this.mayHaveExited(before);
        this.visit(statement, scope, decides ? standing : opaque(standing));
      }
    } else if (node.type === 'Statement') {
      if (node.background) this.visit(node.command, { ...scope }, { ...opaque(standing), background: true });
      else this.visit(node.command, scope, standing);
    } else if (node.type === 'AndOr') {
      for (const [index, part] of node.commands.entries()) this.visit(part, scope, inChain(node, index, standing));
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

  private mayHaveExited(since: number): boolean {
    return this.found.slice(since).some(({ argv }) => argv[0] === 'exit' && !/^[1-9]/.test(argv[1] ?? ''));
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
    if (first === undefined || ++this.steps > MOST_STEPS) return;
    const argv = [programName(first), ...args];
    const body = this.functions.get(first);
    const inner = unwrap(argv, stdin);
    if (body) this.visit(body, scope, opaque(standing));
    else if (first === 'cd' || first === 'pushd') scope.folder = changeFolder(scope.folder, args.at(-1) ?? '~');
    else if (first === 'popd') scope.folder = null;
    else if (!inner) this.found.push({ argv, folder: scope.folder, text, ...standing });
    else if ('script' in inner)
      this.script(inner.script, { ...scope, ...(inner.remote && { folder: null }) }, standing);
    else {
      const moved = inner.chdir ? { ...scope, folder: changeFolder(scope.folder, inner.chdir) } : scope;
      this.call(inner.argv, stdin, text, moved, inner.hidesExit ? opaque(standing) : standing);
    }
  }
}

function inChain({ operators }: AndOr, index: number, standing: Standing): Standing {
  const after = operators.slice(index);
  return {
    background: standing.background,
    zeroProves: standing.zeroProves && operators[index - 1] !== '||' && !after.includes('||'),
    nonZeroRefutes: standing.nonZeroRefutes && !after.includes('&&'),
  };
}
