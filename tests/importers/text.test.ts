import { truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { decodeText } from "../../lib/core/records/text.ts";
import { MAX_FILE_BYTES, readTextFile } from "../../lib/importers/text.ts";
import { parseTolerantJson, readJsonDocuments, REPAIRS } from "../../lib/importers/tolerant-json.ts";
import { scratch } from "./scratch.ts";

const TEXT = '{"name":"Zoë 😀 日本"}\n{"b":1}\n';

describe("decodeText", () => {
  test.each([
    ["UTF-8", Buffer.from(TEXT)],
    ["a BOM", Buffer.from(`\ufeff${TEXT}`)],
    ["CRLF", Buffer.from(TEXT.replaceAll("\n", "\r\n"))],
    ["CR", Buffer.from(TEXT.replaceAll("\n", "\r"))],
    ["UTF-16 LE with a BOM", Buffer.from(`\ufeff${TEXT}`, "utf16le")],
    ["UTF-16 BE with a BOM", Buffer.from(`\ufeff${TEXT}`, "utf16le").swap16()],
  ])("reads %s like a clean file", (_, bytes) => expect(decodeText(bytes)).toBe(TEXT));

  test.each([
    ["Windows-1252", Buffer.from("\x93caf\xe9\x94 \x805", "latin1")],
    ["UTF-16 LE with no BOM", Buffer.from('{"a":1}', "utf16le")],
    ["UTF-16 BE with no BOM", Buffer.from('{"a":1}', "utf16le").swap16()],
    ["a cut character", Buffer.from("Zoë 😀").subarray(0, -1)],
  ])("refuses %s, and says how to mend the file", (_, bytes) => {
    expect(() => decodeText(bytes, { file: "a.json" })).toThrow(/^Cannot read a.json: .* save it again as UTF-8\.$/);
  });

  test("keeps a NUL and does not take it for UTF-16", () => expect(decodeText(Buffer.from("a\0bc"))).toBe("a\0bc"));
});

test("readTextFile names why a file cannot be read", async () => {
  const folder = scratch({ big: "", unmarked: Buffer.from("Не удаляй", "utf16le") });
  truncateSync(join(folder, "big"), MAX_FILE_BYTES + 1);
  await expect(readTextFile(join(folder, "none"))).rejects.toThrow(/none: there is no such file/);
  await expect(readTextFile(join(folder, "unmarked"))).rejects.toThrow(/unmarked: it is not UTF-8/);
  await expect(readTextFile(folder)).rejects.toThrow(/it is a folder/);
  await expect(readTextFile(join(folder, "big"))).rejects.toMatchObject({ code: "invalid", message: /256 MiB/ });
});

describe("tolerant JSON", () => {
  test.each([
    ['{"a":"x\\ud83d"}', { a: "x\ufffd" }, [REPAIRS.surrogate]],
    ['{"\\udc00":1}', { "\ufffd": 1 }, [REPAIRS.surrogate]],
    ['{"a":1,"\\u0061":2}', { a: 2 }, [REPAIRS.duplicate]],
    ["[1e999,-12345678901234567890,1e21]", ["1e999", "-12345678901234567890", 1e21], [REPAIRS.number]],
    ['[NaN,-Infinity,1e-999,"NaN"]', ["NaN", "-Infinity", "1e-999", "NaN"], [REPAIRS.number]],
    ['["a\0b"]', ["a\0b"], [REPAIRS.control]],
    ['{"a":"\\u0000\\ud83d\\ude00 \\\\","b":"1e999: \\"}"}', { a: "\0😀 \\", b: '1e999: "}' }, []],
  ])("reads %j and says what it repaired", (text, value, repairs) => {
    expect(parseTolerantJson(text)).toEqual({ value, repairs, line: 1 });
  });

  test("keeps a key named __proto__ as data", () => {
    const { value } = parseTolerantJson('{"__proto__":{"a":"\\ud83d"}}');
    expect(Object.entries(value)).toEqual([["__proto__", { a: "\ufffd" }]]);
  });

  test("reads values in a row, with their lines", () => {
    const documents = [...readJsonDocuments('{"a":1}\n\n\ufeff{\n"a":2\n}\n[3]')];
    expect(documents.map(({ line }) => line)).toEqual([1, 3, 6]);
  });

  test.each([
    ["", "it is empty"],
    ['{"a":\n["secret', "the JSON that starts on line 1 is cut short"],
    ['{\n"a":1,\n"b":secret\n}', "it is not valid JSON near line 3"],
    ["{}\nsecret", "line 2 does not start a JSON object or array"],
    ["[".repeat(100_000), "it nests more than 320 levels deep"],
  ])("names the fault and quotes nothing (%#)", (text, message) => {
    expect(() => parseTolerantJson(text)).toThrow(expect.objectContaining({ code: "invalid", message }));
  });
});
