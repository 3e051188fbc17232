import type { Warning } from '@muster/domain';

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
