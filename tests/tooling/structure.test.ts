import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import typescript from "typescript";
import { expect, it } from "vitest";

const ROOT = resolve(import.meta.dirname, "../..");

const FILES = ["lib", "app", "components"]
  .flatMap((folder) => readdirSync(join(ROOT, folder), { recursive: true }).map((name) => join(folder, name)))
  .filter((file) => /\.tsx?$/.test(file) && !file.startsWith("lib/ledger/generated/"));

/** Imports of types count, and so does `import()`. */
function importsOf(file) {
  return typescript
    .preProcessFile(readFileSync(join(ROOT, file), "utf8"))
    .importedFiles.map(({ fileName }) => fileName)
    .filter((name) => /^(\.|@\/)/.test(name))
    .map((name) => (name.startsWith("@/") ? name.slice(2) : join(dirname(file), name)));
}

const IMPORTS = new Map(FILES.map((file) => [file, importsOf(file)]));

/** The files that `roots` load, and the import circles among them. */
function walk(roots) {
  const reached = new Set();
  const circles = [];
  function visit(file, path) {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file].join(" -> "));
    if (reached.has(file)) return;
    reached.add(file);
    for (const imported of IMPORTS.get(file) ?? []) visit(imported, [...path, file]);
  }
  for (const root of roots) visit(root, []);
  return { reached, circles };
}

it("has no import circle", () => {
  expect(walk(FILES).circles).toEqual([]);
});

it("keeps in lib/core only what the verifier loads", () => {
  const { reached } = walk(FILES.filter((file) => file.startsWith("lib/core/verify/")));
  expect(reached).toContain("lib/core/checks/decide.ts");
  expect(FILES.filter((file) => file.startsWith("lib/core/") && !reached.has(file))).toEqual([]);
});
