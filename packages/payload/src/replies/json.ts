import type { Warning } from '@muster/domain';
import type { z } from 'zod';

type FieldOf<Declared, Key> = Declared extends object ? (Key extends keyof Declared ? Declared[Key] : never) : never;

type OnlyDeclared<Value, Declared> = unknown extends Declared
  ? Value
  : Value extends readonly (infer Item)[]
    ? readonly OnlyDeclared<Item, FieldOf<Declared, number>>[]
    : Value extends object
      ? {
          [Key in keyof Value]: [FieldOf<Declared, Key>] extends [never]
            ? { undeclaredField: Key }
            : OnlyDeclared<Value[Key], FieldOf<Declared, Key>>;
        }
      : Value;

/** Refuses an undeclared field at any depth. TypeScript alone lets one in through a spread, a variable or a callback. */
export type Exactly<Value, Declared> = Value & NoInfer<OnlyDeclared<Value, Declared>>;

export const withWarnings = <Reply extends object>(
  reply: Reply,
  warnings: Warning[],
): Reply & { warnings?: Warning[] } => (warnings.length === 0 ? reply : { ...reply, warnings });

/** JSON text that the compiler knows to hold a `Value`. */
export type Json<Value> = string & { readonly holds: Value };
export type JsonOf<Schema extends z.ZodType> = Json<z.infer<Schema>>;

/** The schema is only for the compiler: no reply is validated at run time. */
export function toJson<Schema extends z.ZodType, Value extends z.infer<Schema>>(
  _schema: Schema,
  value: Exactly<Value, z.infer<Schema>>,
): JsonOf<Schema> {
  return JSON.stringify(value) as JsonOf<Schema>;
}

/** A reply that ends in a list of items that are JSON already, one a line. */
export function toJsonWithList<
  Schema extends z.ZodType,
  Key extends keyof z.infer<Schema> & string,
  Head extends Omit<z.infer<Schema>, Key>,
>(_schema: Schema, head: Exactly<Head, Omit<z.infer<Schema>, Key>>, key: Key, items: string[]): JsonOf<Schema> {
  return `${JSON.stringify(head).slice(0, -1)},"${key}":[${items.map((item) => `\n${item}`).join(',')}]}` as JsonOf<Schema>;
}

/** Some fields of `Owner` as they stand inside its JSON, with a leading comma, so that stored text is joined and not parsed. */
export function fragment<Owner = never>(fields: NoInfer<Partial<Owner>>): string {
  const json = JSON.stringify(fields);
  return json === '{}' ? '' : `,${json.slice(1, -1)}`;
}

/** The object that these fragments make up. */
export const enclose = (fragments: string): string => `{${fragments.slice(1)}}`;

/** A fragment of `Owner` whose one field is the object that `fragments` make up. */
export const nest = <Owner = never>(key: NoInfer<keyof Owner & string>, fragments: string): string =>
  `,"${key}":${enclose(fragments)}`;

export const fieldsOf = <Fields>(fragments: string): Fields => JSON.parse(enclose(fragments));
