import { expect } from "vitest";
import { verifyBundle } from "../../lib/core/verify/verify-bundle.ts";
import { verifierKeyOf } from "../../lib/ledger/open.ts";
import { readBundle } from "../../lib/services/evidence/bundle/export-bundle.ts";

/** Verifies lines of text, such as an export's, as the file that they would make. */
export function verifyLines(lines, trust, options) {
  async function* bytes() {
    for await (const line of lines) yield Buffer.from(`${line}\n`);
  }
  return verifyBundle(bytes(), trust, options);
}

/** Exports all of an open ledger with its content, and verifies it. It adds no record. Gives the result. */
export async function expectVerified(ledger) {
  const { lines, records } = await readBundle(ledger, { content: true });
  const result = await verifyLines(lines, { key: verifierKeyOf(ledger.head.governance) });
  expect(result.failures).toEqual([]);
  expect(result).toMatchObject({ ok: true, records });
  return result;
}

export async function collect(lines) {
  const all = [];
  for await (const line of lines) all.push(line);
  return all;
}
