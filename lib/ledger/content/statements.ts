// The SQL that stores and destroys content, as `WITH` parts, so that it can share a statement with the records.
import { type Encrypted, SPANS_KEY, TEXTS } from "./encryptor.ts";
import type { WrapperRow } from "./wrapping-keys.ts";

/** Adds a parameter to a statement, and gives the SQL that stands for it. */
export type AddParam = (value: unknown, type: string) => string;
export type Query = <Row>(sql: string, params: unknown[]) => Promise<Row[]>;

export function addingTo(params: unknown[]): AddParam {
  return (value, type) => `$${params.push(value)}::${type}`;
}

function columnsOf<Row>(rows: readonly Row[], types: { [Name in keyof Row]?: string }, add: AddParam): string {
  const columns = Object.entries(types).map(([name, type]) =>
    add(
      rows.map((row) => row[name as keyof Row]),
      `${type}[]`,
    ),
  );
  return `unnest(${columns.join(", ")})`;
}

export function storingContent({ payloads, keys }: Encrypted, add: AddParam): string[] {
  const parts: string[] = [];
  const columns = { index: "bigint", trajectory: "text", key: "bigint", body: "bytea" };
  const plain = payloads.filter(({ about }) => !about);
  const listed = payloads.flatMap((row) => (row.about ? { ...row, about: JSON.stringify(row.about) } : []));
  if (plain.length > 0) {
    const rows = columnsOf(plain, columns, add);
    parts.push(`contents AS (INSERT INTO payloads ("index", trajectory, key, body) SELECT * FROM ${rows})`);
  }
  if (listed.length > 0) {
    parts.push(`texts AS (INSERT INTO payloads
      SELECT "index", trajectory, key, ARRAY(SELECT json_array_elements_text(about::json)), body
      FROM ${columnsOf(listed, { ...columns, about: "text" }, add)} AS sent("index", trajectory, key, body, about))`);
  }
  if (keys.length > 0) {
    const rows = columnsOf(keys, { owner: "text", id: "bigint", wrapper: "bigint", wrapped: "bytea" }, add);
    parts.push(`keys AS (INSERT INTO content_keys SELECT * FROM ${rows})`);
  }
  return parts;
}

export function storingWrappers(rows: WrapperRow[], add: AddParam): string[] {
  if (rows.length === 0) return [];
  const sent = columnsOf(rows, { id: "bigint", made_for: "text", held_by: "text", wrapped: "bytea" }, add);
  return [
    `wrappers AS (INSERT INTO wrapping_keys SELECT * FROM ${sent} ON CONFLICT (id)
       DO UPDATE SET made_for = excluded.made_for, held_by = excluded.held_by, wrapped = excluded.wrapped)`,
  ];
}

/** Every step has content, so a trajectory that has records and no key was erased, in whichever way. */
function isGone(trajectory: string): string {
  return `(SELECT true FROM content_keys WHERE owner = ${trajectory} AND id > ${SPANS_KEY} LIMIT 1) IS NULL
    AND (SELECT true FROM records WHERE chain = ${trajectory} LIMIT 1) IS NOT NULL`;
}

/** Those of the trajectories whose content is gone. */
export async function goneAmong(query: Query, trajectories: string[]): Promise<Set<string>> {
  if (trajectories.length === 0) return new Set();
  const sql = `SELECT name FROM unnest($1::text[]) AS one(name) WHERE ${isGone("one.name")}`;
  return new Set((await query<{ name: string }>(sql, [[...new Set(trajectories)]])).map(({ name }) => name));
}

export interface Doomed {
  trajectories: readonly string[];
  /** By the indexes of their records. */
  texts: readonly number[];
}

/** Deletes the trajectories' keys, content, subjects and spans, the texts, and each text that is now about nothing that is left. */
export function destroying({ trajectories, texts }: Doomed, add: AddParam): string[] {
  if (trajectories.length + texts.length === 0) return [];
  const names = add(trajectories, "text[]");
  return [
    `doomed AS (
       SELECT "index" FROM payloads WHERE about && ${names} AND NOT EXISTS (
         SELECT FROM unnest(about) AS one(name) WHERE name <> ALL(${names}) AND NOT (${isGone("one.name")}))
       UNION SELECT unnest(${add(texts, "bigint[]")}))`,
    `text_keys AS (DELETE FROM content_keys WHERE owner = '${TEXTS}' AND id = ANY(ARRAY(TABLE doomed)))`,
    `doomed_texts AS (DELETE FROM payloads WHERE "index" = ANY(ARRAY(TABLE doomed)) AND trajectory IS NULL)`,
    `erased_keys AS (DELETE FROM content_keys WHERE owner = ANY(${names}))`,
    ...["payloads", "subjects", "waiting_spans", "span_outlines", "waiting_traces"].map(
      (table) => `erased_${table} AS (DELETE FROM ${table} WHERE trajectory = ANY(${names}))`,
    ),
  ];
}

/** `destroying` as a statement of its own. */
export function destruction(trajectories: readonly string[], texts: readonly number[] = []): Statement {
  return statementOf((add) => destroying({ trajectories, texts }, add));
}

export interface Statement {
  sql: string;
  params: unknown[];
}

export function statementOf(partsOf: (add: AddParam) => string[], end: string = "SELECT 1"): Statement {
  const params: unknown[] = [];
  const parts = partsOf(addingTo(params));
  return { sql: parts.length > 0 ? `WITH ${parts.join(",\n")} ${end}` : end, params };
}
