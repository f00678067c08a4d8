import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";

const root = join(import.meta.dirname, "../..");

test("every route under app/api/dashboard is in the typed map, under its own path", () => {
  const source = readFileSync(join(root, "components/hooks/routes.ts"), "utf8");
  const entries = [...source.matchAll(/"(\/api\/dashboard[^"]*)":\s+typeof import\(\s*"@\/([^"]+)"/g)];
  const files = readdirSync(join(root, "app/api/dashboard"), { recursive: true, encoding: "utf8" })
    .map((file) => `app/api/dashboard/${file.replaceAll("\\", "/")}`)
    .filter((file) => file.endsWith("/route.ts"));
  expect(files).not.toEqual([]);
  expect(Object.fromEntries(entries.map(([, path, file]) => [path, file]))).toEqual(
    Object.fromEntries(files.map((file) => [file.slice("app".length, -"/route.ts".length), file])),
  );
  for (const file of files) {
    const declared = [...readFileSync(join(root, file), "utf8").matchAll(/params: \["(\w+)"\]/g)];
    const inPath = [...file.matchAll(/\[(\w+)\]/g)];
    expect(new Set(declared.map(([, name]) => name)), file).toEqual(new Set(inPath.map(([, name]) => name)));
  }
});
