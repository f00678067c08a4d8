import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageRoot } from "../../lib/ledger/package-root.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { open } from "./processes.ts";

// Prisma's own comparison needs an engine that it downloads, so this reads the schema's text.
const TYPES = {
  ...{ String: "text", Int: "int4", BigInt: "int8", Float: "float8", Decimal: "numeric", Boolean: "bool" },
  ...{ Bytes: "bytea", Json: "jsonb", DateTime: "timestamp", SmallInt: "int2", Integer: "int4", Real: "float4" },
  DoublePrecision: "float8",
};

/** Every column, key and index in the schema, as a line each. */
function declared() {
  const folder = join(packageRoot(), "prisma/schema");
  const files = readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
  const schema = files.join("\n").replace(/\/\/.*/g, "");
  const facts = [];
  for (const [, model, body] of schema.matchAll(/^model (\w+) \{(.*?)^\}/gms)) {
    const table = /@@map\("(.+?)"\)/.exec(body)?.[1] ?? model;
    const columns = new Map();
    for (const [, field, type, mark, rest] of body.matchAll(/^[ \t]*(\w+) +(\w+)(\?|\[\])?(.*)$/gm)) {
      if (schema.includes(`model ${type} {`)) continue;
      const column = /@map\("(.+?)"\)/.exec(rest)?.[1] ?? field;
      const native = /@db\.(\w+)/.exec(rest)?.[1] ?? type;
      const sqlType = `${mark === "[]" ? "_" : ""}${TYPES[native] ?? native.toLowerCase()}`;
      columns.set(field, column);
      facts.push(`${table}.${column} ${sqlType}${mark === "?" ? " null" : ""}`);
      for (const [, key] of rest.matchAll(/@(id|unique)\b/g)) facts.push(`${table} ${key} ${column}`);
    }
    for (const [, key, list] of body.matchAll(/@@(id|unique|index)\(.*?\[(.*?)\]/g)) {
      const fields = list.replace(/\(.*?\)/g, "").split(",");
      facts.push(`${table} ${key} ${fields.map((field) => columns.get(field.trim())).join(",")}`);
    }
  }
  return facts.sort();
}

// Partitions, and partial and expression indexes, exist only in SQL, since the schema cannot state them.
const MIGRATED = `
  SELECT table_name || '.' || column_name || ' ' || udt_name
    || CASE WHEN is_nullable = 'YES' AND data_type <> 'ARRAY' THEN ' null' ELSE '' END AS fact
  FROM information_schema.columns WHERE table_schema = 'public' AND table_name <> 'holdfast_migrations'
    AND table_name NOT IN (SELECT relname FROM pg_class WHERE relispartition)
  UNION
  SELECT coalesce(pg_partition_root(oid), oid)::regclass::text
    || CASE WHEN indisprimary THEN ' id ' WHEN indisunique THEN ' unique ' ELSE ' index ' END || (
    SELECT string_agg(attname, ',' ORDER BY place) FROM unnest(indkey) WITH ORDINALITY AS key (number, place)
    JOIN pg_attribute ON attrelid = indrelid AND attnum = number WHERE place <= indnkeyatts
  )
  FROM pg_index JOIN pg_class ON oid = indrelid
  WHERE relnamespace = 'public'::regnamespace AND relname <> 'holdfast_migrations'
    AND (NOT relispartition OR indisprimary) AND indpred IS NULL AND indexprs IS NULL`;

describeOnEmbedded("the Prisma schema", (fresh) => {
  test("has the same columns, keys and indexes as the migrations make", async () => {
    const migrated = await (await open(await fresh())).query(MIGRATED);
    expect(declared()).toContain("records.key text null");
    expect(declared()).toEqual(migrated.map((row) => row.fact).sort());
  });
});
