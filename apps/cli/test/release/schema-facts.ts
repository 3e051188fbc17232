interface Schema {
  $ref?: string;
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  required?: string[];
  items?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
}

/** A JSON schema as a flat list of what a program may rely on, so that two releases compare as sets. */
export class SchemaFacts {
  /** Each field's path, alone, with its type, and with each value that it lists. */
  readonly offered = new Set<string>();
  readonly required = new Set<string>();

  constructor(private readonly named: Record<string, Schema> = {}) {}

  add(path: string, schema: Schema | undefined, within: string[] = []) {
    if (!schema) return this;
    const name = schema.$ref?.split('/').at(-1);
    if (name) return within.includes(name) ? this : this.add(path, this.named[name], [...within, name]);
    this.offered.add(path);
    for (const type of [schema.type ?? []].flat()) this.offered.add(`${path}: ${type}`);
    for (const value of valuesOf(schema)) this.offered.add(`${path} = ${value}`);
    for (const branch of [schema.anyOf, schema.oneOf, schema.allOf].flatMap((list) => list ?? []))
      this.add(path, branch, within);
    const tags = valuesOf(schema.properties?.type ?? {});
    const own = tags.length === 1 ? `${path}(${tags[0]})` : path;
    this.offered.add(own);
    for (const [key, field] of Object.entries(schema.properties ?? {})) this.add(`${own}/${key}`, field, within);
    for (const key of schema.required ?? []) this.required.add(`${own}/${key}`);
    return this.add(`${path}[]`, schema.items, within);
  }

  /** What the released schema offers and this one does not. */
  lostSince(released: SchemaFacts) {
    const takesAnyText = (path: string) =>
      this.offered.has(`${path}: string`) && ![...this.offered].some((fact) => fact.startsWith(`${path} = `));
    return [...released.offered].filter(
      (fact) => !this.offered.has(fact) && !(fact.includes(' = ') && takesAnyText(fact.split(' = ')[0])),
    );
  }

  /** Fields that are required here and not in `other`, of objects that both have. */
  requiredBeyond(other: SchemaFacts) {
    const parent = (path: string) => path.slice(0, path.lastIndexOf('/'));
    return [...this.required].filter((path) => !other.required.has(path) && other.offered.has(parent(path)));
  }
}

const valuesOf = (schema: Schema) => schema.enum ?? ('const' in schema ? [schema.const] : []);
