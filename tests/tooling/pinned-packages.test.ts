import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";

const root = resolve(import.meta.dirname, "../..");
const read = (name) => readFileSync(resolve(root, name), "utf8");
const { dependencies } = JSON.parse(read("package.json"));
const locked = JSON.parse(read("package-lock.json")).packages;

/** The folder of each package that the files import, directly or through another package. */
async function packagesBehind(files) {
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: [files],
    bundle: true,
    write: false,
    metafile: true,
    format: "esm",
    outdir: "unwritten",
    preserveSymlinks: true,
  });
  const folders = Object.keys(metafile.inputs).flatMap(
    (path) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  );
  return [...new Set(folders)];
}

// npm ignores our lock file when it installs Holdfast, so only package.json keeps a user's verdicts the same as ours.
test.each([
  ["the verifier", "lib/core/verify/*.ts", "node_modules/re2js"],
  ["the gate", "lib/gate/*.ts", "node_modules/unbash"],
])("each package in %s is pinned to one version", async (_, files, known) => {
  const folders = await packagesBehind(files);
  expect(folders).toContain(known);
  for (const folder of folders) {
    const name = folder.slice("node_modules/".length);
    const { version } = locked[folder];
    const asked = { name, manifest: dependencies[name], lock: locked[""].dependencies[name] };
    expect(asked).toEqual({ name, manifest: version, lock: version });
    // A range here would let npm give that package a second copy, of another version.
    for (const [needed, range] of Object.entries(locked[folder].dependencies ?? {})) {
      expect(range, `${name} needs ${needed}`).toBe(dependencies[needed]);
    }
  }
});

test("the lock file names no registry, so it installs from any", () => {
  expect(Object.keys(locked).filter((folder) => "resolved" in locked[folder])).toEqual([]);
});
