import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createContext, runInContext } from "node:vm";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { describe, expect, it } from "vitest";
import { decodeText } from "../../lib/core/records/text.ts";
import { verifyBundle } from "../../lib/core/verify/verify-bundle.ts";
import { runCli } from "../support/cli.ts";
import { scratch } from "../witness/support.ts";
import { EARLIER, goldenPath, goldenRecords, goldenText, KEY, named, ORIGIN, signedAnew, textOf } from "./forge.ts";

const WHOLE = goldenText("whole.jsonl");
const SAVED = {
  "a BOM": (text) => Buffer.from(`\ufeff${text}`),
  CRLF: (text) => Buffer.from(text.replaceAll("\n", "\r\n")),
  CR: (text) => Buffer.from(text.replaceAll("\n", "\r")),
  "no final newline": (text) => Buffer.from(text.trimEnd()),
  "empty lines around it": (text) => Buffer.from(`\n${text}\n \n`),
  "UTF-16 and CRLF": (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"),
  "UTF-16BE": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
};

function* inPieces(bytes) {
  for (let at = 0; at < bytes.length; at += 3) yield bytes.subarray(at, at + 3);
}

describe("a bundle's file", () => {
  it.each(Object.entries(SAVED))("verifies when saved with %s, however it arrives", async (_, save) => {
    const trust = { key: decodeText(save(KEY)), since: decodeText(save(EARLIER)) };
    expect(await verifyBundle(inPieces(save(WHOLE)), trust)).toMatchObject({ ok: true, records: 65 });
  });

  it.each([
    ["", "it is empty"],
    ["name,age\n", "does not start with a JSON object"],
    ['{\n  "name": "x"\n}\n', "first line is not a whole JSON object"],
    ['{"name":"x"}\n', 'lacks "holdfast": 1'],
    ['{"holdfast":2}\n', "reads version 1"],
    [WHOLE.slice(WHOLE.indexOf("\n") + 1), "lacks the line with the checkpoint"],
    [gzipSync(WHOLE), "compressed"],
    [Buffer.from(WHOLE, "utf16le"), "save it again as UTF-8"],
    [KEY, "verifier key or a checkpoint"],
  ])("is refused as foreign, with the cause (%#)", async (content, cause) => {
    await expect(verifyBundle([Buffer.from(content)], { key: KEY })).rejects.toThrow(cause);
  });

  it("fails as cut, and as nothing else, wherever it is cut", async () => {
    for (const file of ["whole.jsonl", "trajectory.jsonl"]) {
      const bytes = Buffer.from(goldenText(file));
      for (let length = 20; length < bytes.length - 1; length += 1009) {
        const { failures } = await verifyBundle([bytes.subarray(0, length)], { key: KEY });
        expect(
          failures.map(({ code }) => code),
          `${file} at ${length}`,
        ).toEqual(["cut"]);
      }
    }
  });

  it("verifies with no marks, and steps after a finish are still judged", async () => {
    const bytes = Buffer.from(textOf(signedAnew(goldenRecords())).join("\n"));
    const result = await verifyBundle([bytes], { key: KEY });
    expect([named(result), result.checked.decisions]).toEqual([[], 36]);
  });

  it("verifies where there is nothing of Node", async () => {
    const entryPoints = [join(import.meta.dirname, "../../lib/core/verify/verify-bundle.ts")];
    const { outputFiles } = await build({ entryPoints, bundle: true, write: false, globalName: "page" });
    const context = createContext({ TextEncoder, TextDecoder, URL, atob, btoa, text: WHOLE, key: KEY });
    const call = "page.verifyBundle([new TextEncoder().encode(text)], { key })";
    expect(await runInContext(`${outputFiles[0].text};${call}`, context)).toMatchObject({ ok: true, records: 65 });
  });
});

describe("holdfast verify", () => {
  const key = ["--key", goldenPath("verifier-key.txt")];

  it("prints the founding digest, the keys and what it did not prove, from files saved as UTF-16", () => {
    const folder = scratch();
    for (const [name, text] of Object.entries({ WHOLE, KEY, EARLIER })) {
      writeFileSync(join(folder, name), SAVED["UTF-16 and CRLF"](text));
    }
    const { status, stdout } = runCli(["verify", "WHOLE", "--key", "KEY", "--since", "EARLIER"], { cwd: folder });
    expect(status).toBe(0);
    expect(stdout).toContain(`Founding digest: ${ORIGIN.slice("holdfast/".length)}`);
    expect(stdout).toMatch(/Gate key: +ed25519:\S+ from record 0[^]*passkey:\S+ of cy[^]*This does not prove/);
  });

  it("exits 1 with the failures as JSON", () => {
    const input = WHOLE.replace('"verdict":"block","version"', '"verdict":"admit","version"');
    const { status, stdout } = runCli(["verify", "-", ...key, "--json"], { input });
    expect([status, named(JSON.parse(stdout))]).toEqual([1, ["decision 4", "tree"]]);
  });

  it.each([
    [["package.json", ...key], "not a Holdfast evidence bundle"],
    [["nowhere.jsonl", ...key], "Cannot read nowhere.jsonl"],
    [[goldenPath("whole.jsonl"), "--key", "package.json"], "verifier key"],
    [[goldenPath("whole.jsonl"), ...key, "--since", "package.json"], "earlier checkpoint cannot be read"],
  ])("exits 2 with one line when it cannot start (%#)", (args, cause) => {
    const { status, stdout, stderr } = runCli(["verify", ...args]);
    expect([status, stdout, stderr.trim().split("\n")]).toEqual([2, "", [expect.stringContaining(cause)]]);
  });
});
