import { sha256Hex } from "../../core/crypto/hash.ts";
import { type Check, type Finding, type FindingCode, isRealised } from "../../core/records/decision.ts";
import type { Effect } from "../../core/records/effect.ts";
import { DOCTORS_FILE } from "../../core/records/names.ts";
import type { ForkRecord, StepRecord } from "../../core/records/record.ts";
import type { Verb } from "../../core/records/scope.ts";
import { storable, unescaped } from "./text.ts";

/** In the order in which a reviewer meets them. */
export const REVIEW_KINDS = ["realised", "fork", "escalation", "block"] as const;
export type ReviewKind = (typeof REVIEW_KINDS)[number];

/** What the items of a group have in common. */
export interface ReviewSubject {
  kind: ReviewKind;
  agent: string;
  /** Of the finding that decided the verdict. A fork has none. */
  check?: Check;
  code?: FindingCode;
  rule?: string;
  ofTask?: true;
  /** Such as `delete tests/`, `fetch example.com` or `to agent:worker`. */
  target: string;
}

/** As it was recorded, with the index of the group's first item. */
export type StoredSubject = ReviewSubject & { first: number };

/** Coarse on purpose: a thousand files in one folder are one decision. */
function placeOf(verb: Verb, entry: string): string {
  const plain = unescaped(entry);
  if (verb !== "read" && verb !== "write" && verb !== "delete") return plain;
  return /^(?:~\/|\/|(?:\.\.\/)+)?[^/]+\//.exec(plain)?.[0] ?? plain.replace(/[^/]+(?=\.\w+$)/, "*");
}

/** Outside the project, and with no wildcard. */
const PROBED_PATH = new RegExp(`^~?/(?:[^*?]*/)?holdfast/projects/${DOCTORS_FILE}$`);

/** The members of an effect that add nothing to what it touches. */
const ASIDE = new Set(["proves", "confined"]);

const MOST_TELLING_FIRST: Verb[] = ["delete", "write", "fetch", "call", "run", "read", "tell"];

function targetOf({ check, code, verb, entry, audience }: Finding, effect: Effect): string {
  // The state or the grant was at fault, whatever the step went on to touch.
  if (check === "fresh" || check === "capability") return "";
  if (code === "uncertain") return (effect.uncertain ?? []).join(", ").replaceAll("_", " ");
  if (audience?.startsWith("file:")) return `to file:${placeOf("write", audience.slice("file:".length))}`;
  if (audience !== undefined) return `to ${unescaped(audience)}`;
  if (verb !== undefined && entry !== undefined) return `${verb} ${placeOf(verb, entry)}`;
  const touched = MOST_TELLING_FIRST.find((candidate) => effect[candidate]?.length);
  return touched ? `${touched} ${placeOf(touched, effect[touched]![0]!)}` : effect.type;
}

/** A named rule says the most, and a stale state the least. */
function decidingFinding({ findings = [], verdict }: StepRecord): Finding | undefined {
  const deciding = findings.filter((finding) => finding.verdict === verdict);
  const telling = findings.filter(({ check }) => check !== "fresh");
  return (
    deciding.find(({ rule }) => rule !== undefined) ??
    deciding.find(({ check }) => check !== "fresh") ??
    telling[0] ??
    findings[0]
  );
}

/** It is known by all that it does, not by who claims to send it, so posing as `doctor` hides nothing else. */
function isDoctorsProbe({ effect, failed, motion }: StepRecord): boolean {
  const { type, run = [], read = [], ...rest } = effect;
  const isOnlyRead = type === "shell" && run.join() === "cat" && Object.keys(rest).every((name) => ASIDE.has(name));
  const isOfFile = read.length > 0 && read.every((path) => PROBED_PATH.test(path));
  return isOnlyRead && isOfFile && motion === undefined && !failed.includes("capability");
}

/** Undefined for what needs no reviewer: an admitted step, one that the gate redacted in time, or `doctor`'s. */
export function reviewSubjectOf(record: StepRecord | ForkRecord): ReviewSubject | undefined {
  const { agent } = record;
  if (record.kind === "fork") return { kind: "fork", agent, target: "" };
  if (record.verdict === "admit" || (record.verdict === "redact" && record.enforced)) return undefined;
  if (isDoctorsProbe(record)) return undefined;
  const kind = isRealised(record) ? "realised" : record.verdict === "escalate" ? "escalation" : "block";
  const finding = decidingFinding(record);
  if (!finding) return { kind, agent, target: "" };
  const { check, code, rule, ofTask } = finding;
  return { kind, agent, check, code, rule, ofTask, target: storable(targetOf(finding, record.effect)) };
}

/** It has no salt, so it would confirm a guess at a masked target. It must not leave the server. */
export function groupIdOf(subject: string): string {
  return sha256Hex(subject).slice(0, 24);
}
