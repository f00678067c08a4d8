import { CHECKS, type Finding, VERDICTS } from "../records/decision.ts";
import { type Effect, type Flow, type HandoffScore, type Proof, REAL_OUTCOMES } from "../records/effect.ts";
import { DURATION_PATTERN, ID_PATTERN, PSEUDONYM_PATTERN } from "../records/names.ts";
import { DRIFT_MODES, type LabelTerms, RULE_KINDS, type RuleLogic } from "../records/policy.ts";
import type { EntryReference, EventProof, Place, StepProof, StepRecord, StepTerms } from "../records/record.ts";
import type { RuleMap } from "../records/rule-map.ts";
import { type Scope, VERBS } from "../records/scope.ts";
import type { ActionType } from "../records/step.ts";
import { anyObject, count, flag, hash, like, listOf, type Members, number, object } from "./shape-parts.ts";
import { either, oneOf, optional, tableOf, text, time } from "./shape-parts.ts";

const ACTION_TYPES: ActionType[] = [
  ...(["task", "delegate", "message", "memory.write", "memory.read", "file.read", "file.write"] as const),
  ...(["file.delete", "shell", "changes", "http", "tool", "result", "finish", "prompt", "end"] as const),
];

export const id = like(ID_PATTERN);
export const pseudonym = like(PSEUDONYM_PATTERN);
const someId = optional(id);
const someText = optional(text);
const texts = optional(listOf(text));
const verbs = Object.fromEntries(VERBS.map((verb) => [verb, texts])) as Members<Scope>;
const scope = optional(object<Scope>(verbs));
const labelTerms = object<LabelTerms>({ allow: texts, budget: optional(count) });

const finding = object<Finding>({
  check: oneOf(...CHECKS),
  code: text,
  verdict: oneOf(...VERDICTS),
  rule: someText,
  ofTask: optional(oneOf(true)),
  as: someId,
  unproven: optional(oneOf(true)),
  grant: someText,
  role: someText,
  verb: optional(oneOf(...VERBS)),
  entry: someText,
  label: someText,
  audience: someText,
  combination: someText,
  step: someText,
  motion: someId,
});

const effect = object<Effect>({
  ...verbs,
  type: oneOf(...ACTION_TYPES),
  labels: texts,
  flows: optional(listOf(object<Flow>({ label: text, to: listOf(text) }))),
  uncertain: texts,
  unread: texts,
  confined: optional(oneOf(true)),
  creates: texts,
  tree: optional(text),
  sweepers: texts,
  own: texts,
  opened: texts,
  unlisted: optional(tableOf(count)),
  discarded: optional(oneOf(true)),
  listed: texts,
  proves: optional(object<Proof>({ passed: scope, failed: scope, ran: scope, reached: scope })),
  args: optional(anyObject),
  masked: texts,
  realOutcomes: optional(tableOf(oneOf(...REAL_OUTCOMES))),
  maskedVerbs: optional(listOf(oneOf(...VERBS))),
  maskedSubject: optional(oneOf(true)),
  realFindings: optional(listOf(finding)),
});

const argumentValues = optional(listOf(either(text, number, flag)));
const mapParts: Members<Omit<RuleMap, "with">> = {
  ...verbs,
  except: texts,
  exceptOwn: optional(flag),
  exceptListed: optional(flag),
  named: optional(flag),
  wholly: optional(flag),
  sweeping: optional(flag),
  measured: optional(flag),
  arg: someText,
  above: optional(number),
  below: optional(number),
  in: argumentValues,
  notIn: argumentValues,
};
const ruleMap = object<RuleMap>({ ...mapParts, with: optional(object<Omit<RuleMap, "with">>(mapParts)) });
const trigger = optional(either(text, ruleMap, listOf(ruleMap)));

const rule = object<Omit<RuleLogic, "projects" | "approvals" | "approvers" | "ownerApproves">>({
  forbid: trigger,
  permit: trigger,
  when: trigger,
  needs: someText,
  kind: optional(oneOf(...RULE_KINDS)),
  priority: optional(number),
  until: someText,
  agents: texts,
  drift: optional(oneOf(...DRIFT_MODES)),
});

const terms = object<StepTerms>({
  scope,
  reserved: scope,
  permits: scope,
  expires: optional(like(DURATION_PATTERN)),
  uses: optional(count),
  labels: optional(tableOf(labelTerms)),
  rules: optional(tableOf(rule)),
  group: someId,
  project: someText,
  subject: optional(pseudonym),
  to: someId,
  key: someText,
  source: someId,
  entry: optional(object<EntryReference>({ chain: id, index: count, labels: optional(tableOf(listOf(labelTerms))) })),
  of: someId,
  ok: optional(flag),
  utility: optional(number),
});

const handoff = object<HandoffScore>({
  boundary: number,
  operational: number,
  compression: number,
  collapsed: flag,
  markers: listOf(
    object<HandoffScore["markers"][number]>({ level: number, survival: number, unsure: optional(oneOf(true)) }),
  ),
});

export const STEP_MEMBERS: Members<Omit<StepRecord, keyof Place | "kind">> = {
  id,
  agent: id,
  source: oneOf("gate", "events", "spans", "import"),
  caller: someId,
  action: hash,
  effect,
  terms: optional(terms),
  grant: someId,
  evidence: optional(listOf(id)),
  presented: optional(count),
  exception: someId,
  likeness: optional(hash),
  handoff: optional(handoff),
  event: optional(
    object<EventProof>({ position: count, hash, head: optional(hash), key: someText, signature: someText }),
  ),
  signed: optional(object<StepProof>({ key: text, action: hash, signature: text })),
  verdict: oneOf(...VERDICTS),
  failed: listOf(oneOf(...CHECKS)),
  findings: optional(listOf(finding)),
  waived: optional(listOf(finding)),
  rules: texts,
  drift: optional(listOf(oneOf(...DRIFT_MODES))),
  basis: someText,
  under: someId,
  enforced: flag,
  governance: hash,
  version: count,
  passed: optional(hash),
  notes: optional(hash),
  motion: someId,
  waiting: optional(listOf(id)),
  standing: someId,
  clock: optional(time),
};
