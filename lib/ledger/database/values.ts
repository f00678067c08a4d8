import pg from "pg";

const { builtins, getTypeParser } = pg.types;
const INT8_ARRAY = 1016;

function parseInteger(text: string): number {
  const value = Number(text);
  if (!Number.isSafeInteger(value)) throw new RangeError("The database holds an integer too large to read exactly.");
  return value;
}

const PARSERS = new Map<number, (text: string) => unknown>([
  [builtins.INT8, parseInteger],
  [builtins.NUMERIC, Number],
  [builtins.BYTEA, (text): Uint8Array => new Uint8Array(getTypeParser(builtins.BYTEA)(text) as Buffer)],
  [
    INT8_ARRAY,
    (text): unknown[] => (text.match(/-?\d+|NULL/g) ?? []).map((item) => (item === "NULL" ? null : parseInteger(item))),
  ],
]);

/** Passed with each query, so that other users of `pg` in this process keep its defaults. */
export const resultTypes: pg.CustomTypesConfig = {
  getTypeParser: (type: number) => PARSERS.get(type) ?? getTypeParser(type),
};

/** PostgreSQL's binary form of a `text[]` or `bytea[]`, or undefined if an element is of another type. */
export function encodeArray(items: readonly unknown[], element: "text" | "bytea"): Buffer | undefined {
  let size = 20;
  for (const item of items) {
    if (item === null || item === undefined) size += 4;
    else if (element === "text" && typeof item === "string") size += 4 + Buffer.byteLength(item);
    else if (element === "bytea" && item instanceof Uint8Array) size += 4 + item.length;
    else return undefined;
  }
  const bytes = Buffer.allocUnsafe(size);
  // Dimensions, flags, element type, length, lower bound.
  const header = [1, 0, element === "text" ? builtins.TEXT : builtins.BYTEA, items.length, 1];
  let offset = header.reduce((at, field) => bytes.writeInt32BE(field, at), 0);
  for (const item of items) {
    let length = -1;
    if (typeof item === "string") length = bytes.write(item, offset + 4);
    else if (item instanceof Uint8Array) {
      bytes.set(item, offset + 4);
      length = item.length;
    }
    offset = bytes.writeInt32BE(length, offset) + Math.max(length, 0);
  }
  return bytes;
}
