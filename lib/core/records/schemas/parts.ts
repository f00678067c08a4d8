import { z } from "zod";
import { isJsonObject } from "../json.ts";

/** Most of what these bound stays on the ledger for ever. Content is bounded only by the size of a request. */
export const LIMITS = {
  name: 256,
  path: 4096,
  pattern: 4096,
  expression: 16_384,
  prose: 16_384,
  url: 65_536,
  memoryKey: 512,
  list: 1000,
  /** Each rule has its own cost bound, so this bounds what a task can make each of its steps cost. */
  taskRules: 100,
  values: 10_000,
  table: 100_000,
  events: 1000,
  /** Paths of one kind that a confined command changed. The record sums them up. */
  changes: 200_000,
} as const;

/** Without this, zod goes on to collect a fault for every bad item of a list. */
const STOP = { abort: true };

export function textUpTo(length: number): z.ZodString {
  return z.string().min(1, STOP).max(length, STOP);
}

export function textLike(pattern: RegExp, complaint: string): z.ZodString {
  return z.string().regex(pattern, { error: complaint, ...STOP });
}

export function listOf<Item extends z.ZodType>(item: Item, length: number = LIMITS.list): z.ZodArray<Item> {
  return z.array(item).max(length);
}

/** An object whose keys users choose. Its size is checked before its entries. */
export function tableOf<Value>(
  key: z.ZodString,
  value: z.ZodType<Value>,
  size: number = LIMITS.table,
): z.ZodType<Record<string, Value>> {
  return z.preprocess(
    (table, context) => {
      if (isJsonObject(table) && Object.keys(table).length > size)
        context.addIssue({ code: "custom", message: `must have at most ${size} entries`, continue: false });
      return exposeProtoKey(table);
    },
    z.record(key, value).meta({ maxProperties: size }),
  );
}

/** Zod passes over a `__proto__` key without checking it or its value, so it is shown one under another name. */
function exposeProtoKey(table: unknown): unknown {
  if (!isJsonObject(table) || !Object.hasOwn(table, "__proto__")) return table;
  let standIn = "__proto___";
  while (Object.hasOwn(table, standIn)) standIn += "_";
  return Object.fromEntries(Object.entries(table).map(([key, value]) => [key === "__proto__" ? standIn : key, value]));
}
