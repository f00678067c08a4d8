import { isPublicKey, keyIdentity } from "../../crypto/keys.ts";
import { isJsonObject, own } from "../../records/json.ts";
import { durationToMilliseconds } from "../../records/names.ts";
import {
  ratificationOf,
  type Agent,
  type Person,
  type Policy,
  type PolicyLabel,
  type Rule,
  type Authority,
} from "../../records/policy.ts";
import type { Scope } from "../../records/scope.ts";
import { LATEST_SEMANTICS, type Semantics } from "../../records/semantics.ts";
import type { TaskAction } from "../../records/step.ts";
import { enrolmentProblems } from "./enrolment.ts";
import { describeProblem, problemAt, refusal, within, type Problem, describePath, type Path } from "./problem.ts";
import { celConditionsOf } from "../rule.ts";
import { answererProblems, taskAnswerProblems } from "./answerers.ts";
import { eachEntry, labelProblems, scopeProblems, writtenRuleProblems } from "./parts.ts";
import { retentionProblems } from "./retention.ts";
import { secretProblems, shapeProblems, unhashableProblem } from "./shape.ts";
import { deadPolicyPatterns, deadTaskPatterns } from "./written-entries.ts";

export interface PolicyOptions {
  /** A ledger's policy needs people who can amend it. A scenario's does not. */
  needsAuthorities?: boolean;
  /** The policy that this one amends. Entries that still read as they do there are spared the newer checks. */
  amends?: Policy;
  /** Those under which it is written. The default is the latest. */
  semantics?: Semantics;
}

/** Stored policies may say `gate.semantics: 1`. It decides nothing: the ledger's own records give its semantics. */
const STORED_SEMANTICS = 1;
const CHOOSES_NO_SEMANTICS = "is not supported: a policy does not choose the ledger's semantics, so leave it out";

/** Is the name in the section as it was written? An entry with a fault of its own is still there to refer to. */
type IsListed = (section: keyof Policy, name: string) => boolean;

/** The policy without its misshapen entries, so that the rest can be checked in the same pass. */
function soundPart(value: object, faults: readonly Problem[]): Policy {
  const faulty = new Set(faults.map(({ path }: Problem): string => JSON.stringify(path.slice(0, 2))));
  const isSound = (...path: string[]): boolean => !faulty.has(JSON.stringify(path));
  const sections = Object.entries(value).flatMap(([name, section]: [string, unknown]): [string, unknown][] => {
    if (!isSound(name) || !isJsonObject(section)) return [];
    const entries = Object.entries(section).filter(
      ([id, entry]: [string, unknown]): boolean =>
        entry !== undefined && isSound(name, id) && (faults.length === 0 || id !== "__proto__"),
    );
    return [[name, Object.fromEntries(entries)]];
  });
  return Object.fromEntries(sections);
}

function agentProblems({ role, owner }: Agent, isListed: IsListed): Problem[] {
  const ownerless = owner !== undefined && !isListed("authorities", owner) && !isListed("people", owner);
  const remedy = "name another owner, or none (null in a patch)";
  return [
    ...problemAt(["role"], !isListed("roles", role) && `there is no role named ${role}`),
    ...problemAt(
      ["owner"],
      ownerless &&
        `the owner ${owner.includes("@") ? "" : `${owner} `}is neither an authority nor one of the people; ${remedy}`,
    ),
  ];
}

function periodProblems({ period }: Person): Problem[] {
  const isEmpty = period !== undefined && Date.parse(period.to) <= Date.parse(period.from);
  return problemAt(["period", "to"], isEmpty && "must come after from: a period runs up to but not including to");
}

const NARROWS = { samples: "patterns", except: "paths", named: "paths" } as const;

function policyLabelProblems(label: PolicyLabel, { narrowedLabels }: Semantics): Problem[] {
  const matchesNothing = !label.patterns?.length && !label.paths?.length;
  return [
    ...problemAt([], matchesNothing && "has no patterns or paths, so it can match nothing"),
    ...Object.entries(NARROWS).flatMap(([part, whole]): Problem[] => {
      if (!Object.hasOwn(label, part)) return [];
      return problemAt([part], narrowedLabels ? !label[whole]?.length && `needs ${whole}` : "needs semantics 2");
    }),
    ...labelProblems(label),
  ];
}

function policyRuleProblems(rule: Rule, isListed: IsListed, semantics: Semantics): Problem[] {
  const problems = writtenRuleProblems(rule, semantics);
  if (problems.length > 0) return problems;
  for (const [field, { roles }] of celConditionsOf(rule)) {
    for (const role of roles) {
      if (role === "" || isListed("roles", role)) continue;
      problems.push({ path: [field], message: `there is no role named ${JSON.stringify(role)}` });
    }
  }
  return problems;
}

/** A pattern that is refused already needs no second reason. */
function withFurther(problems: Problem[], further: Problem[]): Problem[] {
  const placeOf = ({ path }: Problem): string => JSON.stringify(path);
  const refused = new Set(problems.map(placeOf));
  return [...problems, ...further.filter((problem: Problem): boolean => !refused.has(placeOf(problem)))];
}

/** Everything that is wrong with a policy. */
export function policyProblems(value: unknown, options: PolicyOptions = {}): Problem[] {
  const { needsAuthorities = false, amends = {}, semantics = LATEST_SEMANTICS } = options;
  if (!isJsonObject(value))
    return [{ path: [], message: "a policy must be a mapping of sections, such as roles and rules" }];
  const unhashable = unhashableProblem(value);
  if (unhashable !== undefined) return [unhashable];
  const faults = shapeProblems(value);
  const policy = soundPart(value, faults);
  const isListed: IsListed = (section: keyof Policy, name: string): boolean =>
    isJsonObject(value[section]) && Object.hasOwn(value[section], name);
  const votingIsSound = !faults.some(
    ({ path }: Problem): boolean => path[0] === "authorities" || path[0] === "ratification",
  );
  const expiresAtOnce = durationToMilliseconds(ratificationOf(policy).expires) === 0;
  const choosesSemantics = (policy.gate?.semantics ?? STORED_SEMANTICS) !== STORED_SEMANTICS;
  const problems = [
    ...faults,
    ...secretProblems(value),
    ...credentialProblems(policy),
    ...(votingIsSound ? quorumProblems(policy, needsAuthorities) : []),
    ...problemAt(["ratification", "expires"], expiresAtOnce && "must be more than 0, or no motion could ever pass"),
    ...eachEntry("people", policy.people, periodProblems),
    ...eachEntry("roles", policy.roles, ({ scope }: { scope: Scope }): Problem[] =>
      within(["scope"], scopeProblems(scope)),
    ),
    ...eachEntry("agents", policy.agents, (agent: Agent): Problem[] => agentProblems(agent, isListed)),
    ...enrolmentProblems(policy, { amends, semantics, isListed }),
    ...eachEntry("labels", policy.labels, (label: PolicyLabel): Problem[] => policyLabelProblems(label, semantics)),
    ...eachEntry("rules", policy.rules, (rule: Rule): Problem[] => policyRuleProblems(rule, isListed, semantics)),
    ...retentionProblems(policy, semantics),
    ...answererProblems(policy, amends, semantics),
    ...problemAt(["gate", "semantics"], choosesSemantics && CHOOSES_NO_SEMANTICS),
  ];
  return withFurther(problems, semantics.checksWrittenEntries ? deadPolicyPatterns(policy, amends) : []);
}

/** Returns the value itself, or throws `invalid` with every problem, also in `details.problems`. */
export function validatePolicy(value: unknown, options?: PolicyOptions): Policy {
  const problems = policyProblems(value, options);
  if (problems.length > 0) throw refusal("The policy is not valid", problems, describeProblem);
  return value as Policy;
}

/** What is wrong with the rules and patterns of a task that has the right shape. */
export function taskProblems(task: TaskAction, semantics: Semantics = LATEST_SEMANTICS): string[] {
  const { rules, labels, scope, reserved } = task;
  const taskRuleProblems = (rule: Rule): Problem[] => [
    ...writtenRuleProblems(rule, semantics),
    ...taskAnswerProblems(rule),
    ...problemAt(["permit"], rule.permit !== undefined && "is not allowed: a task's rules only add"),
  ];
  const problems = [
    ...eachEntry("rules", rules, taskRuleProblems),
    ...eachEntry("labels", labels, labelProblems),
    ...within(["scope"], scopeProblems(scope)),
    ...within(["reserved"], scopeProblems(reserved)),
  ];
  return withFurther(problems, semantics.checksWrittenEntries ? deadTaskPatterns(task) : []).map(describeProblem);
}

export function* credentialsOf(policy: Policy): Generator<[Path, string]> {
  for (const [id, { keys }] of Object.entries(policy.authorities ?? {})) {
    for (const [at, key] of keys.entries()) yield [["authorities", id, "keys", at], key];
  }
  for (const [id, { keys = [] }] of Object.entries(policy.people ?? {})) {
    for (const [at, key] of keys.entries()) yield [["people", id, "keys", at], key];
  }
  for (const [id, agent] of Object.entries(policy.agents ?? {})) {
    for (const field of ["keys", "tokens"] as const) {
      for (const [at, credential] of (agent[field] ?? []).entries()) yield [["agents", id, field, at], credential];
    }
  }
  if (policy.gate?.key !== undefined) yield [["gate", "key"], policy.gate.key];
}

/** One key under two names would be two votes, or an agent that can vote. */
function credentialProblems(policy: Policy): Problem[] {
  const problems: Problem[] = [];
  const firstSeen = new Map<string, Path>();
  for (const [path, credential] of credentialsOf(policy)) {
    const kind = path[2] === "tokens" ? "token" : "key";
    if (kind === "key" && !isPublicKey(credential)) problems.push({ path, message: "is not a usable public key" });
    const identity = kind === "key" ? keyIdentity(credential) : credential;
    const first = firstSeen.get(identity);
    if (first === undefined) firstSeen.set(identity, path);
    else problems.push({ path, message: `this ${kind} is listed twice; it is also at ${describePath(first)}` });
  }
  return problems;
}

function quorumProblems(policy: Policy, needsAuthorities: boolean): Problem[] {
  const authorities = Object.values(policy.authorities ?? {});
  if (authorities.length === 0) {
    return problemAt(
      ["authorities"],
      needsAuthorities && "the policy needs authorities, or nobody could ever change it",
    );
  }
  const { quorum, exceptionQuorum, selfApproval } = ratificationOf(policy);
  const voters = authorities.filter(({ keys }: Authority): boolean => keys.length > 0).length;
  const have = voters === 1 ? "1 authority has a key" : `${voters} authorities have a key`;
  const placeOf = (field: "quorum" | "exceptionQuorum"): Path =>
    policy.ratification?.[field] === undefined ? ["authorities"] : ["ratification", field];
  const approvers = Object.entries(policy.people ?? {}).filter(
    ([id, { access, keys }]: [string, Person]): boolean =>
      access === "approver" && Boolean(keys?.length) && !own(policy.authorities, id)?.keys.length,
  ).length;
  const alongside = approvers === 0 ? "" : `, and ${approvers} ${approvers === 1 ? "approver" : "approvers"}`;
  const lower = (field: string): string =>
    voters > 0 ? `; add an authority or lower ${field} under ratification` : "";
  const lacksProposer = quorum === voters && !selfApproval;
  return [
    ...problemAt(
      placeOf("quorum"),
      quorum > voters && `a quorum of ${quorum} cannot be met: only ${have}${lower("quorum")}`,
    ),
    ...problemAt(
      placeOf("quorum"),
      lacksProposer &&
        `a quorum of ${quorum} cannot be met without the proposer: only ${have}; add an authority or set selfApproval: true under ratification`,
    ),
    ...problemAt(
      placeOf("exceptionQuorum"),
      exceptionQuorum > voters + approvers &&
        `an exceptionQuorum of ${exceptionQuorum} cannot be met: only ${have}${alongside}${lower("exceptionQuorum")}`,
    ),
  ];
}
