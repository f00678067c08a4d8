import { readFileSync } from "node:fs";
import { join } from "node:path";

export const widePath = (name) => join(import.meta.dirname, "../semantics-1-wide", name);
const textOf = (name) => readFileSync(widePath(name), "utf8");

export const LINES = textOf("whole.jsonl").trimEnd().split("\n");
export const RECORDS = LINES.slice(1).map((line) => JSON.parse(line).record);
export const TRUST = { key: textOf("verifier-key.txt"), since: textOf("earlier-checkpoint.txt") };
/** Each named motion's id, status and count, as the released code gave them after the last record. */
export const MOTIONS = JSON.parse(textOf("motions.json"));
