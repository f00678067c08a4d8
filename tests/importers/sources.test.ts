import { createHash } from "node:crypto";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { create } from "tar";
import { expect, test } from "vitest";
import { readSources } from "../../lib/importers/sources.ts";
import { scratch } from "./scratch.ts";

async function read(folder, ...names) {
  const found = [];
  for await (const source of readSources(names.map((name) => join(folder, name)))) {
    found.push([source.name.slice(folder.length + 1), source.text ?? { problem: source.problem }]);
  }
  return found;
}

function tarOf(files) {
  const cwd = scratch(files);
  create({ cwd, sync: true, file: join(cwd, "out.tar") }, Object.keys(files));
  return readFileSync(join(cwd, "out.tar"));
}

const noise = (seed) => createHash("shake256", { outputLength: 3000 }).update(`${seed}`).digest("hex");
const MANY = Object.fromEntries(Array.from({ length: 60 }, (_, index) => [`t/${index}.json`, noise(index)]));

test("reads a folder in order, past litter and a link loop", async () => {
  const litter = ["._b.json", ".DS_Store", "README.txt", "SOURCE.md", "LICENSE-MIT", "__MACOSX/a.json", ".git/HEAD"];
  const files = { "b.JSON": "b", "a/z.json": "z", "license-checks.json": "l" };
  const folder = scratch({ ...files, ...Object.fromEntries(litter.map((name) => [name, "x"])) });
  symlinkSync(folder, join(folder, "a/loop"));
  expect(await read(folder, ".")).toEqual([
    ["a/z.json", "z"],
    ["b.JSON", "b"],
    ["license-checks.json", "l"],
  ]);
  expect(await read(folder, "README.txt")).toEqual([["README.txt", "x"]]);
});

test("tells archives by content", async () => {
  const long = `${"deep/".repeat(40)}é.json`;
  const tar = tarOf({ "a.json": "a", "._a.json": "x", empty: "", [long]: "l", "c.json.gz": gzipSync("c") });
  const folder = scratch({ "X.TGZ": gzipSync(tar), "x.tar.gz": tar, "one.GZ": gzipSync("1") });
  for (const name of ["X.TGZ", "x.tar.gz"]) {
    const entries = [
      ["a.json", "a"],
      ["empty", ""],
      [long, "l"],
      ["c.json.gz", "c"],
    ];
    expect(await read(folder, name)).toEqual(entries.map(([path, text]) => [`${name}:${path}`, text]));
  }
  expect(await read(folder, "one.GZ")).toEqual([["one.GZ", "1"]]);
});

test.each([
  ["tar", (tar) => tar.subarray(0, tar.length / 2), 29],
  ["tar, between entries", (tar) => tar.subarray(0, 10 * 6656), 10],
  ["tar.gz", (tar) => gzipSync(tar).subarray(0, gzipSync(tar).length / 2), 28],
  ["tar.gz, in its trailer", (tar) => gzipSync(tar).subarray(0, -3), 60],
])("a cut %s is a problem after its good entries", async (_, cut, good) => {
  const found = await read(scratch({ x: cut(tarOf(MANY)), y: "next" }), "x", "y");
  expect(found.slice(-2)).toEqual([
    ["x", { problem: "the archive is cut short" }],
    ["y", "next"],
  ]);
  expect(found.length - 2).toBeGreaterThanOrEqual(good);
  for (const [name, text] of found.slice(0, -2)) expect(text).toBe(MANY[name.slice(2)]);
});

test("names what it cannot read", async () => {
  const flipped = gzipSync(noise(1));
  flipped[flipped.length - 6] ^= 1;
  expect(await read(scratch({ flipped, zip: "PK\x03\x04" }), "none", "flipped", "zip")).toEqual([
    ["none", { problem: "there is no such file or folder" }],
    ["flipped", { problem: "the archive is damaged" }],
    ["zip", { problem: "it is a ZIP archive; unpack it, or use .tar.gz" }],
  ]);
});

test("reads an archive no faster than its entries are taken", async () => {
  const progress = [];
  const path = join(scratch({ x: gzipSync(tarOf(MANY)) }), "x");
  const sources = readSources([path], (done, total) => progress.push(done / total));
  await sources.next();
  expect(progress.at(-1)).toBeLessThan(0.5);
  while (!(await sources.next()).done);
  expect(progress.at(-1)).toBe(1);
});
