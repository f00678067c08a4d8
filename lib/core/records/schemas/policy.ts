import { z } from "zod";
import { DRIFT_MODES, RULE_KINDS, type Policy, type Rule, type TaskLabel, triggerOf } from "../policy.ts";
import { durationSchema, idSchema } from "./names.ts";
import { LIMITS, listOf, tableOf, textLike, textUpTo } from "./parts.ts";
import { triggerSchema } from "./rule-map.ts";
import { audienceSchema, patternSchema, scopeSchema } from "./scope.ts";

const trigger = triggerSchema.optional();
const displayName = textUpTo(LIMITS.name).optional().describe("The name that people see.");
const date = z.union(
  [z.iso.datetime({ offset: true }), z.iso.date()],
  "must be a date, or a time such as 2030-01-31T12:00:00Z",
);
const endDate = date.optional();
const ed25519Key = textLike(/^ed25519:[\w-]{43}$/, "must be ed25519: and 43 characters of base64url");
const votingKey = textLike(
  /^(?:ed25519:[\w-]{43}|passkey:[\w-]{1,2040})$/,
  "must be ed25519: or passkey: and a key in base64url",
);

export const ruleSchema = z
  .strictObject({
    text: textUpTo(LIMITS.prose).optional().describe("The rule in plain words. A rule in CEL must have it."),
    forbid: trigger.describe("Holds for a step that breaks the rule."),
    permit: trigger.describe("Holds for a step that is excused from defeasible rules of lower priority."),
    when: trigger.describe("Holds for a step that needs evidence."),
    needs: textUpTo(LIMITS.expression)
      .optional()
      .describe("CEL: what one piece of that evidence, seen as cited, must show."),
    kind: z.enum(RULE_KINDS).optional().describe("What breaking it does. The default is mandatory."),
    priority: z.int().optional().describe("A permit overrides defeasible rules of lower priority. The default is 0."),
    until: endDate.describe("When the rule lapses. A date alone is its midnight in UTC."),
    agents: listOf(patternSchema).optional().describe("Patterns of the agents that it binds. The default is all."),
    projects: listOf(patternSchema).optional().describe("Patterns of the projects where it binds. The default is all."),
    drift: z.enum(DRIFT_MODES).optional().describe("The drift mode of a step that breaks it."),
    approvals: z.int().min(1).optional().describe("For an escalation: how many people must approve."),
    approvers: listOf(idSchema).min(1).optional().describe("For an escalation: who alone may approve."),
    ownerApproves: z.boolean().optional().describe("For an escalation: whether the agent's owner may approve too."),
  })
  .refine(hasOneForm, "must have exactly one of forbid, permit, or when with needs")
  .refine((rule) => rule.text !== undefined || typeof triggerOf(rule) !== "string", {
    path: ["text"],
    error: "is missing",
  })
  .meta({
    description:
      "A rule: one of forbid, permit, or when with needs. Each of the three is a map, a list of maps, or CEL.",
    if: {
      anyOf: ["forbid", "permit", "when"].map((name) => ({
        required: [name],
        properties: { [name]: { type: "string" } },
      })),
    },
    then: { required: ["text"] },
    oneOf: [{ required: ["forbid"] }, { required: ["permit"] }, { required: ["when"] }],
    dependentRequired: { when: ["needs"], needs: ["when"] },
  }) satisfies z.ZodType<Rule>;

function hasOneForm({ forbid, permit, when, needs }: Rule): boolean {
  const forms = [forbid, permit, when].filter((form) => form !== undefined);
  return forms.length === 1 && (when === undefined) === (needs === undefined);
}

export const taskRuleSchema = ruleSchema
  .refine((rule) => rule.permit === undefined, { path: ["permit"], error: "is not allowed: a task's rules only add" })
  .refine((rule) => rule.projects === undefined, {
    path: ["projects"],
    error: "is not allowed: a task has one project",
  })
  .meta({ description: "A rule for one task. It cannot be a permit.", not: { required: ["permit"] } });

const policyLabelSchema = z
  .strictObject({
    patterns: listOf(patternSchema).optional().describe("Regular expressions, in RE2 syntax."),
    paths: listOf(patternSchema).optional().describe("Files whose content carries the label."),
    samples: listOf(patternSchema).optional().describe("Regular expressions for matches that are only stand-ins."),
    except: listOf(patternSchema).optional().describe("Files among `paths` that do not carry the label."),
    named: z.boolean().optional().describe("A folder carries the label only if it is named or is the whole project."),
    allow: listOf(audienceSchema).optional().describe("Who may learn it. The default is nobody."),
    budget: z.int().min(0).optional().describe("The most allowed disclosures in a trajectory."),
  })
  .describe("A kind of information, and who may learn it.");

export const taskLabelSchema = policyLabelSchema
  .omit({ samples: true, except: true, named: true })
  .extend({
    values: listOf(z.union([z.string(), z.number()], "must be text or a number"), LIMITS.values)
      .optional()
      .describe("Values, matched exactly or respelled."),
    facts: listOf(z.string()).optional().describe("Statements, matched also when reworded."),
  })
  .describe("A label for one task. Its values and facts are payloads.") satisfies z.ZodType<TaskLabel>;

const authoritySchema = z.strictObject({
  name: displayName,
  keys: listOf(votingKey).describe("The keys with which this person votes."),
});

const personSchema = z.strictObject({
  name: displayName,
  access: z
    .enum(["viewer", "reviewer", "approver", "auditor"])
    .describe("A reviewer also reveals and settles, an approver answers exceptions too, and an auditor exports."),
  keys: listOf(votingKey).optional().describe("The keys with which they sign in, answer exceptions and enrol."),
  until: endDate.describe("When their access ends. A date alone is its midnight in UTC."),
  teams: listOf(idSchema).optional().describe("They see only these teams' agents, and their own."),
  period: z
    .strictObject({ from: date, to: date })
    .optional()
    .describe("They see only what was recorded from `from` up to but not including `to`."),
});

const retentionSchema = z.strictObject({
  min: durationSchema.optional().describe("No trajectory is erased until this long after its last step."),
  max: durationSchema.optional().describe("A trajectory is erased by itself this long after its last step."),
});

const enrolmentSchema = z.strictObject({
  who: z
    .union([listOf(idSchema).min(1), z.literal("everyone")], "must be a list of people, or everyone")
    .describe("Who may enrol an agent of this role."),
  lifetime: durationSchema.optional().describe("How long a credential lasts unless it is renewed. The default is 30d."),
  most: z.int().min(1).optional().describe("How many such agents one person may have. The default is 5."),
});

const ratificationSchema = z.strictObject({
  quorum: z.int().min(1).optional().describe("Approvals that a motion needs. The default is 2."),
  exceptionQuorum: z.int().min(1).optional().describe("Approvals that an exception needs. The default is 1."),
  expires: durationSchema.optional().describe("How long a motion stays open. The default is 7d."),
  selfApproval: z.boolean().optional().describe("Whether a proposer's own vote counts. The default is false."),
});

const roleSchema = z.strictObject({
  scope: scopeSchema,
  confine: z.boolean().optional().describe("Whether a command that the gate cannot read may run confined, unasked."),
  ownerApproves: z.boolean().optional().describe("Whether an agent's owner may approve its uncertain commands."),
});

export const agentSchema = z.strictObject({
  role: idSchema.describe("The role whose scope binds it."),
  owner: idSchema.optional().describe("The person who answers for it."),
  team: idSchema.optional().describe("The team that it belongs to."),
  opensTasks: z.boolean().optional().describe("Whether it may open a trajectory."),
  mode: z.enum(["enforce", "observe"]).optional().describe("observe is a trial run: judged, but not enforced."),
  tokens: listOf(textLike(/^sha256:[0-9a-f]{64}$/, "must be sha256: and the token's hash in lower-case hex"))
    .optional()
    .describe("The hashes of its bearer tokens."),
  keys: listOf(ed25519Key).optional().describe("The keys that sign its events."),
});

const argumentNames = listOf(textUpTo(LIMITS.name)).optional();
const toolSchema = z.strictObject({
  read: argumentNames.describe("Arguments that are paths it reads. A dotted name reaches into nested arguments."),
  write: argumentNames.describe("Arguments that are paths it writes."),
  delete: argumentNames.describe("Arguments that are paths it deletes."),
  run: argumentNames.describe("Arguments that are shell commands."),
  fetch: argumentNames.describe("Arguments that are URLs."),
});

const combinationSchema = z.strictObject({
  labels: listOf(idSchema).min(1).describe("Labels of the policy or of a task."),
  max: z.int().min(0).describe("How many of them one audience may learn in a trajectory."),
});

const gateSchema = z.strictObject({
  key: ed25519Key.optional().describe("The key that succeeds the gate's."),
  semantics: z
    .int()
    .min(1)
    .optional()
    .describe("Has no effect: the ledger's records give its semantics. Leave it out."),
});

/** The shape alone. Whether names resolve, rules type-check and a quorum can be met is for policy/validate. */
export const policySchema = z
  .strictObject({
    name: displayName,
    authorities: tableOf(idSchema, authoritySchema).optional().describe("The people who vote."),
    people: tableOf(idSchema, personSchema).optional().describe("The people who are no authorities."),
    ratification: ratificationSchema.optional().describe("How motions pass."),
    retention: retentionSchema.optional().describe("How long content is kept."),
    roles: tableOf(idSchema, roleSchema).optional().describe("The most that agents may do."),
    agents: tableOf(idSchema, agentSchema).optional().describe("The agents, with their roles and credentials."),
    enrolment: tableOf(idSchema, enrolmentSchema).optional().describe("By role: who may add agents with no amendment."),
    tools: tableOf(textUpTo(LIMITS.name), toolSchema)
      .optional()
      .describe("By tool or pattern: which arguments are paths, URLs or commands. `path?` may be left out."),
    labels: tableOf(idSchema, policyLabelSchema).optional().describe("Kinds of information, and who may learn them."),
    combinations: tableOf(idSchema, combinationSchema).optional().describe("Labels that tell too much together."),
    rules: tableOf(idSchema, ruleSchema).optional().describe("The rules, by name."),
    gate: gateSchema.optional().describe("Set by amendment, to succeed what the founding record holds."),
  })
  .describe("A policy. It stays on the ledger for ever, so it holds no secret.") satisfies z.ZodType<Policy>;
