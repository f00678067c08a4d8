import { listedAgent, type Roster } from "../../core/checks/listed.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { policyProblems } from "../../core/policy/validate/validate.ts";
import type { Finding, Judgement, Verdict } from "../../core/records/decision.ts";
import { type JsonObject, own } from "../../core/records/json.ts";
import { applyMergePatch, mergePatchBetween } from "../../core/records/merge-patch.ts";
import type { Policy } from "../../core/records/policy.ts";
import type { StepRecord } from "../../core/records/record.ts";
import { hasMarker, maskedStep } from "../privacy/mask-record.ts";
import { needsHiddenValue } from "../steps/needs-hidden-value.ts";
import { whatIfOf } from "../steps/what-if.ts";
import { type StepLine, stepLineOf } from "./describe-step.ts";
import { explainFinding } from "../../gate/explain.ts";
import { mapDifference } from "../../authoring/meaning/map-difference.ts";
import { narrowed, sparing } from "../../authoring/narrow.ts";
import type { Effect } from "../../core/records/effect.ts";
import { VERBS } from "../../core/records/scope.ts";
import { sees } from "../../ledger/sight/sight.ts";

/** A check names only the first thing that it objects to, so lifting one finding can uncover the next. */
const MOST_ROUNDS = 12;

export interface StepDraft {
  step: StepLine;
  patch: JsonObject;
  fixes: Omit<SuggestedFix, "patch">[];
  /** The step's verdict under the patched policy: tried, not assumed. */
  verdict: Verdict;
}

/** Drafts the narrowest amendment that would have admitted a step. Undefined if no step has that index. */
export async function draftFromStep(ledger: Ledger, index: number): Promise<StepDraft | undefined> {
  const { governance } = await ledger.currentHead();
  const record = Number.isSafeInteger(index) ? (await ledger.store.record(index))?.record : undefined;
  if (record?.kind !== "step" || !sees(ledger.sight, record)) return undefined;
  const step = await maskedStep(ledger, record);
  let { policy } = governance;
  let { judgement } = await whatIfOf(ledger, step, policy);
  const fixes: StepDraft["fixes"] = [];
  const tried = new Set<string>();
  while (tried.size < MOST_ROUNDS) {
    const finding = judgement.findings?.find((one) => !tried.has(JSON.stringify(one)));
    if (!finding) break;
    tried.add(JSON.stringify(finding));
    const { patch, sentence, path } = suggestFix(finding, step, { ...governance, policy });
    if (hasMarker(patch)) {
      fixes.push({
        path,
        sentence: `Change ${path?.join(".")} by hand: the narrow change would name a labelled value.`,
      });
      continue;
    }
    const amended = patch && (applyMergePatch(policy, patch) as Policy);
    const after =
      amended && policyProblems(amended, { amends: governance.policy }).length === 0
        ? await judgementAfter(ledger, step, { before: policy, after: amended })
        : undefined;
    const helps = after && !after.findings?.some((one) => JSON.stringify(one) === JSON.stringify(finding));
    if (amended && helps) [policy, judgement] = [amended, after];
    fixes.push({ path, sentence: patch && !helps ? `Change ${path?.join(".")} by hand: it objects too.` : sentence });
  }
  const patch = mergePatchBetween(governance.policy, policy);
  return { step: stepLineOf(step), patch, fixes, verdict: judgement.verdict };
}

/** Undefined where only a labelled value could tell what the change from `before` does. */
async function judgementAfter(
  ledger: Ledger,
  step: StepRecord,
  change: { before: Policy; after: Policy },
): Promise<Judgement | undefined> {
  const { judgement, ...seen } = await whatIfOf(ledger, step, change.after);
  const isUnjudged = needsHiddenValue(ledger.head.governance, change)({ ...seen, judgements: [judgement] });
  return isUnjudged ? undefined : judgement;
}

/** What could be done about one finding. */
export interface SuggestedFix {
  sentence: string;
  /** The place in the policy that decided it. */
  path?: string[];
  patch?: JsonObject;
}

function setting(path: string[], value: JsonObject[string], sentence: string): SuggestedFix {
  const patch = path.reduceRight((inner, key) => Object.fromEntries([[key, inner]]), value) as JsonObject;
  return { sentence, path, patch };
}

/** A condition that holds for this agent doing just this. JSON's strings, numbers and lists are also CEL's. */
function exactly({ agent, effect }: { agent: string; effect: Effect }): string {
  const equals = (left: string, value: unknown): string => `${left} == ${JSON.stringify(value)}`;
  const lists = VERBS.flatMap((verb) => (effect[verb] ? [equals(`effect.${verb}`, effect[verb])] : []));
  const isPlain = (value: unknown): boolean => typeof value !== "object" && !String(value).includes("[masked:");
  const args = Object.entries(effect.args ?? {})
    .filter(([name, value]) => /^[a-z_]\w*$/i.test(name) && isPlain(value))
    .map(([name, value]) => equals(`args.${name}`, value));
  return [equals("agent", agent), equals("effect.type", effect.type), ...lists, ...args].join(" && ");
}

/** The narrowest change to the policy that lifts a finding, or else why the policy cannot. */
export function suggestFix(finding: Finding, step: StepRecord, roster: Roster): SuggestedFix {
  const { policy } = roster;
  const { code, role, verb, entry, label = "", audience, rule: id = "", combination } = finding;
  const clause = explainFinding(finding, step, policy);
  if ((code === "outside_scope" || code === "wider_scope") && role !== undefined && verb && entry) {
    const patterns = [...(own(policy.roles, role)?.scope[verb] ?? []), entry];
    return setting(["roles", role, "scope", verb], patterns, `Role ${role} may also ${verb} ${entry}.`);
  }
  const rule = finding.ofTask ? undefined : own(policy.rules, id);
  if (rule && (code === "forbidden" || code === "unmet")) {
    const field = rule.forbid === undefined ? "when" : "forbid";
    const written = rule[field] ?? "true";
    if (typeof written !== "string") {
      const [path, maps] = [["rules", id, field], sparing(written, [step.effect])];
      if (!maps) return { path, sentence: `Change rule ${id} by hand: no small change leaves out just this action.` };
      return setting(path, maps as JsonObject, [`Rule ${id} is eased.`, ...mapDifference(written, maps)].join(" "));
    }
    // A helper is held to the rules of the agent above it, so it cannot be left out alone.
    const agent = finding.as ?? step.agent;
    const condition = narrowed(written, exactly({ agent, effect: step.effect }));
    return setting(["rules", id, field], condition, `Rule ${id} leaves out this one action of ${agent}.`);
  }
  const terms = own(policy.labels, label);
  if (terms && code === "audience" && audience && !terms.allow?.includes(audience)) {
    const allow = [...(terms.allow ?? []), audience];
    return setting(["labels", label, "allow"], allow, `Label ${label} may also reach ${audience}.`);
  }
  if (terms?.budget !== undefined && code === "budget") {
    return setting(["labels", label, "budget"], terms.budget + 1, `Label ${label} may be disclosed once more.`);
  }
  const listed = listedAgent(roster, step.agent);
  if (listed && code === "cannot_open_tasks") {
    return setting(["agents", step.agent, "opensTasks"], true, `Agent ${step.agent} may open tasks.`);
  }
  if (listed && code === "uncertain" && step.effect.uncertain?.every((why) => NAMEABLE.has(why))) {
    const known = own(policy.roles, listed.role)?.scope.run ?? [];
    const added = (step.effect.run ?? []).filter((program) => !known.includes(program));
    const sentence = `Role ${listed.role} names ${added.join(", ")}, which vouches for all that it does.`;
    if (added.length > 0) return setting(["roles", listed.role, "scope", "run"], [...known, ...added], sentence);
  }
  if (rule) return { sentence: `Look at the rule: ${clause}.`, path: ["rules", id] };
  if (combination) return { sentence: `Look at the combination: ${clause}.`, path: ["combinations", combination] };
  return { sentence: `No narrow amendment lifts this: ${clause}.` };
}

/** The doubts that a `run` pattern settles by naming the program. */
const NAMEABLE: ReadonlySet<string> = new Set(["unknown_program", "project_code", "named_remote"]);
