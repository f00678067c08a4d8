import { createHash } from "node:crypto";
import type { QueryConfig } from "pg";
import { encodeArray, resultTypes } from "./values.ts";

interface Statement {
  name?: string;
  /** The element type of each parameter that can travel as a binary array, by position. */
  arrays: Map<number, "text" | "bytea" | undefined>;
}

/** SQL built on the fly must not fill the server with prepared statements. */
const MOST_PREPARED = 500;
const prepared = new Map<string, Statement>();

/** A query for `pg`, prepared once on each connection. */
export function bind(sql: string, params: readonly unknown[]): QueryConfig {
  const { name, arrays } = prepared.get(sql) ?? describe(sql);
  const values = params.map((value, position) => {
    if (!Array.isArray(value)) return value;
    const element = arrays.get(position);
    if (element) return encodeArray(value, element) ?? value;
    // `pg` would quote and escape each one.
    return value.every(Number.isSafeInteger) ? `{${value.join(",")}}` : value;
  });
  return { name, text: sql, values, types: resultTypes };
}

function describe(sql: string): Statement {
  const statement: Statement = { arrays: new Map() };
  // A parameter's first use decides its type.
  for (const [, number, element] of sql.matchAll(/\$(\d+)(?:::(text|bytea)\[\])?/g)) {
    const position = Number(number) - 1;
    if (!statement.arrays.has(position)) statement.arrays.set(position, element as "text" | "bytea" | undefined);
  }
  if (prepared.size < MOST_PREPARED) {
    // Named by content, because the embedded server shares statements among all its clients.
    statement.name = createHash("sha256").update(sql).digest("base64url");
    prepared.set(sql, statement);
  }
  return statement;
}
