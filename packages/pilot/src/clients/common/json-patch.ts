import { isDeepStrictEqual } from 'node:util';
import { createScanner, type Node, parseTree } from 'jsonc-parser';
import { isTable, type Table } from './edits.ts';

// Changes JSON in place, so that its comments and layout stay. Removing a member undoes adding it, byte for byte,
// which jsonc-parser's own `modify` does not: it lays out the neighbouring lines anew.

type Path = (string | number)[];

/** `text` holds `before`, and is changed as little as it takes to hold `after`. */
export function patchJson(text: string, before: Table, after: Table): string {
  const json = new JsonText(parseTree(text) ? text : `${text.replace(/(?<=[^\n])$/, '\n')}{}\n`);
  json.patch([], before, after);
  return json.text;
}

const endOf = (node: Node): number => node.offset + node.length;

class JsonText {
  private readonly indent: string;
  private readonly newline: string;

  constructor(public text: string) {
    this.indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
    this.newline = text.includes('\r\n') ? '\r\n' : '\n';
  }

  patch(path: Path, before: unknown, after: unknown): void {
    if (isDeepStrictEqual(before, after)) return;
    if (isTable(before) && isTable(after)) this.patchTable(path, before, after);
    else if (Array.isArray(before) && Array.isArray(after)) this.patchList(path, before, after);
    else {
      const node = this.nodeAt(path);
      this.splice(node.offset, endOf(node), this.layOut(after, this.marginAt(node.offset)));
    }
  }

  private patchTable(path: Path, before: Table, after: Table): void {
    for (const [key, value] of Object.entries(after)) {
      if (Object.hasOwn(before, key)) this.patch([...path, key], before[key], value);
      else this.append(path, `${JSON.stringify(key)}: `, value);
    }
    for (const key of Object.keys(before)) if (!Object.hasOwn(after, key)) this.remove([...path, key]);
  }

  private patchList(path: Path, before: unknown[], after: unknown[]): void {
    const holds = (list: unknown[], item: unknown): boolean => list.some((each) => isDeepStrictEqual(each, item));
    let placed = 0;
    for (const [index, item] of before.entries()) {
      const wanted = after[placed];
      const stays = isDeepStrictEqual(item, wanted) || (placed < after.length && !holds(before.slice(index), wanted));
      if (stays) this.patch([...path, placed++], item, wanted);
      else this.remove([...path, placed]);
    }
    for (const item of after.slice(placed)) this.append(path, '', item);
  }

  private append(path: Path, label: string, value: unknown): void {
    const parent = this.nodeAt(path);
    const last = parent.children?.at(-1);
    const inside = this.text.slice(parent.offset + 1, endOf(parent) - 1);
    const at = parent.offset + 1 + inside.trimEnd().length;
    const outer = this.marginAt(parent.offset);
    const margin = last && this.marginAt(last.offset) !== outer ? this.marginAt(last.offset) : outer + this.indent;
    const onOneLine = inside !== '' && !inside.includes('\n');
    const member = onOneLine
      ? ` ${label}${JSON.stringify(value)}`
      : `${this.newline}${margin}${label}${this.layOut(value, margin)}`;
    const trailingComma = last && this.commaAfter(last) !== undefined;
    this.splice(at, at, member + (trailingComma ? ',' : '') + (inside === '' ? this.newline + outer : ''));
    if (last && !trailingComma) this.splice(endOf(last), endOf(last), ',');
  }

  private remove(path: Path): void {
    const value = this.nodeAt(path);
    const member = value.parent?.type === 'property' ? value.parent : value;
    const parent = member.parent as Node;
    const previous = parent.children?.[parent.children.indexOf(member) - 1];
    const [opened, closed] = [parent.offset + 1, endOf(parent) - 1];
    const [above, below] = [this.text.slice(opened, member.offset), this.text.slice(endOf(member), closed)];
    if (above.includes('\n') && `${above}${below}`.trim() === '') {
      this.splice(opened, closed, '');
      return;
    }

    const own = this.commaAfter(member);
    const earlier = own === undefined && previous ? this.commaAfter(previous) : undefined;
    if (own !== undefined) this.splice(own, own + 1, '');
    // What follows on the member's line must not end up behind a comment on the line above.
    const keepsLine = /\/\/.*\s+$/.test(above) && !/^,?[ \t]*\r?\n/.test(below);
    this.splice(keepsLine ? member.offset : opened + above.trimEnd().length, endOf(member), '');
    if (earlier !== undefined) this.splice(earlier, earlier + 1, '');
  }

  /** Of two equal keys the last counts, as it does for the clients. */
  private nodeAt(path: Path): Node {
    let node = parseTree(this.text);
    for (const step of path) {
      const members = node?.children ?? [];
      node =
        typeof step === 'number'
          ? members[step]
          : members.findLast((member) => member.children?.[0]?.value === step)?.children?.[1];
    }
    if (!node) throw new Error(`The text holds nothing at ${path.join('.')}.`);
    return node;
  }

  private commaAfter(node: Node): number | undefined {
    const scanner = createScanner(this.text, true);
    scanner.setPosition(endOf(node));
    scanner.scan();
    return this.text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
  }

  private marginAt(offset: number): string {
    return /^[ \t]*/.exec(this.text.slice(this.text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
  }

  private layOut(value: unknown, margin: string): string {
    return JSON.stringify(value, null, this.indent).replaceAll('\n', this.newline + margin);
  }

  private splice(from: number, to: number, text: string): void {
    this.text = this.text.slice(0, from) + text + this.text.slice(to);
  }
}
