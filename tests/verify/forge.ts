import { readFileSync } from "node:fs";
import { join } from "node:path";
import { signCheckpoint } from "../../lib/core/crypto/checkpoint.ts";
import { ZERO_HASH } from "../../lib/core/crypto/hash.ts";
import { leafHash, rootOfLeaves } from "../../lib/core/crypto/merkle.ts";
import { seal } from "../../lib/core/transitions/seal.ts";
import { verifyLines } from "../support/verify.ts";
import { signerOf } from "./golden/keys.ts";

export const goldenPath = (name) => join(import.meta.dirname, "golden/semantics-1", name);
export const goldenText = (name) => readFileSync(goldenPath(name), "utf8");
export const KEY = goldenText("verifier-key.txt");
export const EARLIER = goldenText("earlier-checkpoint.txt");
export const ORIGIN = KEY.split("+")[0];
export const GATES = [signerOf("gate"), signerOf("next gate")];

/** A golden bundle's lines, parsed, for a test to change. Record N of the whole one is at N + 1. */
export const goldenLines = (name = "whole.jsonl") =>
  goldenText(name)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

export const goldenRecords = () =>
  goldenLines()
    .slice(1)
    .map(({ record }) => record);

const RECORDS = goldenRecords();
export const stepAt = (chain, id) => RECORDS.find((record) => record.chain === chain && record.id === id).index;
export const firstAt = (fits) => RECORDS.find(fits).index;
export const SUCCESSION = RECORDS.findLast(({ outcome }) => outcome === "ratified").index;

/** What the holder of the gate's keys could make of any records: linked again, with a new tree and checkpoint. */
export function signedAnew(records, { signers = GATES, keepsGovernance = false } = {}) {
  const roots = new Map();
  const sealed = records.map((record) => {
    const linked = { ...record, prev: roots.get(record.chain) ?? ZERO_HASH };
    if ("governance" in record && !keepsGovernance) linked.governance = roots.get("#governance");
    const one = seal(linked);
    roots.set(record.chain, one.root);
    return one;
  });
  const root = rootOfLeaves(sealed.map(({ bytes }) => leafHash(bytes)));
  const checkpoint = signCheckpoint({ origin: ORIGIN, size: records.length, root }, signers);
  return [{ holdfast: 1, checkpoint }, ...sealed.map(({ record }) => ({ record }))];
}

export const textOf = (lines) => lines.map((line) => (typeof line === "string" ? line : JSON.stringify(line)));
export const verify = (lines, trust = {}) => verifyLines(textOf(lines), { key: KEY, ...trust });

/** Such as `["chain 5", "tree"]`. */
export const named = ({ failures }) => failures.map(({ code, index }) => `${code} ${index ?? ""}`.trim());
