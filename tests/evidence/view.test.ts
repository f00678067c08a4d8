import { describe, expect, it } from "vitest";
import { extentOf } from "../../components/evidence/extent.ts";
import { quartersBetween } from "../../components/evidence/quarters.ts";
import { witnessStatus } from "../../components/evidence/witness-status.ts";
import { keysInFile } from "../../components/verifier/saved-text.ts";
import { download, streamOf } from "../../lib/server/download.ts";
import { parseAsked } from "../../lib/services/evidence/bundle/parse-asked.ts";

it("offers the quarters since the founding, across a year's end", () => {
  expect(quartersBetween({ founded: "2027-09-30T23:59:59.000Z", now: "2028-02-29T00:00:00.000Z" })).toEqual([
    { label: "Q1 2028", from: "2028-01-01", to: "2028-03-31" },
    { label: "Q4 2027", from: "2027-10-01", to: "2027-12-31" },
    { label: "Q3 2027", from: "2027-07-01", to: "2027-09-30" },
  ]);
});

it.each([
  [{}, "The whole ledger"],
  [{ trajectory: "run-1" }, "Trajectory run-1"],
  [{ from: "2026-01-01", to: "2026-03-31" }, "1 Jan 2026 to 31 Mar 2026"],
  [{ to: "2026-03-31T00:00:00Z" }, "Up to 31 Mar 2026, 00:00:00 UTC"],
])("names the extent %j", (asked, name) => expect(extentOf(parseAsked(asked))).toBe(name));

it.each([
  [{}, "Waiting"],
  [{ cosigned: { size: 10 } }, "Up to date"],
  [{ cosigned: { size: 7 } }, "3 behind"],
  [{ cosigned: { size: 11 } }, "Saw another history"],
  [{ cosigned: { size: 10 }, refusal: { code: "fork" } }, "Saw another history"],
  [{ refusal: { code: "unavailable" } }, "Not cosigning"],
  [{ cosigned: { size: 7 }, isRetired: true }, "No longer asked"],
])("says how witness %j stands", (witness, label) => expect(witnessStatus(witness, 10).label).toBe(label));

it("reads a key however it was saved, and shows no private key", async () => {
  expect(await keysInFile(new Blob([Buffer.from("\ufeffname+key\r\n", "utf16le")]))).toBe("name+key");
  await expect(keysInFile(new Blob(["-----BEGIN PRIVATE KEY-----"]))).rejects.toThrow(/private key/);
});

describe("a download", () => {
  it("keeps its name inside the header", () => {
    const { headers } = download("", { name: 'a:b"\r\n.csv', type: "text/csv" });
    expect(headers.get("content-disposition")).toBe('attachment; filename="a_b___.csv"');
  });

  it("fails rather than ends when its lines fail", async () => {
    async function* lines() {
      yield "first";
      throw new Error("The database went away.");
    }
    await expect(new Response(streamOf(lines())).text()).rejects.toThrow("The download failed.");
  });

  it("reads no further than was taken, and stops when it is cancelled", async () => {
    let [taken, isClosed] = [0, false];
    async function* lines() {
      try {
        for (; taken < 10_000; taken++) yield "x".repeat(1024);
      } finally {
        isClosed = true;
      }
    }
    const reader = streamOf(lines()).getReader();
    await reader.read();
    await reader.cancel();
    expect([taken < 200, isClosed]).toEqual([true, true]);
  });
});
