import { z } from "zod";
import { type ExceptionLapse, LAPSE_CLAUSES } from "../../../core/transitions/exception-lapse.ts";
import { CHECKS, type Constraints, type Decision, type RuleChange, VERDICTS } from "../../../core/records/decision.ts";
import type { ErrorCode } from "../../../core/records/errors.ts";
import type { Json } from "../../../core/records/json.ts";
import type { ExceptionBody, MotionBody, StopTarget } from "../../../core/records/motion.ts";
import { DRIFT_MODES, RULE_KINDS, RULE_SECTIONS } from "../../../core/records/policy.ts";
import type { Ground } from "../../../core/records/standing.ts";
import type { Refusal } from "../../../core/records/refusal.ts";
import type { Action, Plan, ReadsAnswer } from "../../../core/records/step.ts";
import { patchSchema, standingSchema, targetSchema } from "../../../gate/schemas/motion.ts";
import { hashSchema, idSchema } from "../../../core/records/schemas/names.ts";
import { agentSchema, policySchema } from "../../../core/records/schemas/policy.ts";
import { scopeSchema } from "../../../core/records/schemas/scope.ts";
import type { EscalatedStep } from "../../../services/motions/read-escalated.ts";
import type { FullAnswer } from "../../../services/motions/read-in-full.ts";
import type { Redeemed } from "../../../services/ingest/receipts.ts";
import type { EventsAnswer } from "../../../services/ingest/submit-events.ts";
import { STATUS } from "../../status.ts";
import { dueCountSchema, obstaclesSchema } from "./retention-answers.ts";

// Answers are open objects, so that a later release can add a member without breaking a generated client.

/** A schema for each member of a type. Plain `ZodType<Shape>` would let an optional one be forgotten. */
type Members<Shape> = { [Name in keyof Required<Shape>]: z.ZodType<Shape[Name]> };

const count = z.int().min(0);
const time = z.iso.datetime().meta({ pattern: undefined });
const text = (description: string): z.ZodString => z.string().describe(description);

const ruleChangeSchema = z.object({
  section: z.enum(RULE_SECTIONS),
  name: z.string(),
  change: z.enum(["added", "changed", "removed"]),
  value: (z.unknown() as z.ZodType<Json>).optional().describe("The entry as it now reads."),
} satisfies Members<RuleChange>);

export const constraintsSchema = z
  .object({
    scope: scopeSchema.optional(),
    reserved: scopeSchema,
    rules: z.array(z.object({ id: idSchema, text: z.string(), kind: z.enum([...RULE_KINDS, "permit"]) })),
    boundaries: z.array(z.string()),
    labels: z.record(z.string(), z.object({ allow: z.array(z.string()), budget: count.optional() })),
  } satisfies Members<Constraints>)
  .describe("What a task or a delegation hands on.");

const refusalSchema = z.object({
  by: idSchema.describe("The person who said no."),
  reason: text("Their words, masked. Absent once erased.").optional(),
  name: text("The name that the person had then.").optional(),
} satisfies Members<Refusal>);

export const decisionSchema = z
  .object({
    id: idSchema.describe("The step's id."),
    trajectory: idSchema,
    verdict: z.enum(VERDICTS).describe("A redacted step counts as admitted, with `content` in place of its own."),
    enforced: z.boolean().describe("False for an observed step: the verdict is what the gate would have given."),
    failed: z.array(z.enum(CHECKS)).describe("The checks that failed."),
    rules: z.array(idSchema).describe("The rules that matched, were unmet or threw."),
    drift: z.array(z.enum(DRIFT_MODES)),
    reason: text("One sentence for people. It quotes no content, but ends with a person's reason for a no."),
    index: count.describe("The place of the step's record in the ledger."),
    state: text("An opaque token to send with the agent's next step."),
    content: text("The redacted text.").optional(),
    basis: idSchema.optional().describe("The permit that outranked a defeasible rule."),
    receipt: text("To redeem once, at the point of effect.").optional(),
    changes: z.array(ruleChangeSchema).optional().describe("How the rules differ from those the agent last saw."),
    motion: idSchema.optional().describe("The exception that an escalation waits for."),
    link: text("The page on which a person answers that exception.").optional(),
    similar: text("For an escalation: the kind of action, as a short phrase such as `run mise test`.").optional(),
    standing: idSchema.optional().describe("The standing approval that admitted it."),
    refusal: refusalSchema.optional().describe("For an action that a person turned down with a reason."),
    constraints: constraintsSchema.optional(),
  } satisfies Members<Decision>)
  .describe("The gate's answer to a step.");

const plainPaths = z.array(z.string());
export const planSchema = z
  .object({
    confines: z.boolean().describe("Whether the agent's roles have `confine`."),
    isUnread: z.boolean().describe("Whether it runs code that the gate cannot read, named by a pattern or not."),
    run: z.array(z.string()).describe("Its `run` entries."),
    read: plainPaths.describe("The paths whose bytes it reads, each cut before its first wildcard."),
    write: plainPaths,
    delete: plainPaths,
    gitFolders: plainPaths.optional().describe("The folders in which it runs git."),
    arguments: z
      .record(z.string(), z.array(z.string()))
      .optional()
      .describe("For a tool: by verb, the arguments that the policy's `tools` map."),
    held: z
      .object({ grant: idSchema, state: z.string() })
      .optional()
      .describe("For a task in an open trajectory: the agent's grant there, and the state token that came with it."),
    opens: z.boolean().optional().describe("For any other task: whether the gate would admit it now."),
  } satisfies Members<Plan>)
  .describe("What the gate reads in an action.");

export const readsAnswerSchema = z.object({
  basis: text("While it stays the same, so does the answer for each path."),
  forbidden: z.array(count).describe("The places, in `paths`, of those that a rule holds back or the task reserves."),
  outOfScope: z.array(count).describe("The places of the others that a scope leaves out."),
  named: plainPaths.describe("The paths that rules about reading name, each cut before its first wildcard."),
  scoped: plainPaths.describe("The same for the scopes' `read` patterns."),
  dataFolder: text("The gate's data folder, which an adapter on the same machine hides."),
} satisfies Members<ReadsAnswer>);

export const eventsAnswerSchema = z.object({
  head: hashSchema,
  decisions: z.array(decisionSchema).describe("One for each event, in order."),
} satisfies Members<EventsAnswer>);

export const redeemedSchema = z.object({
  id: idSchema.describe("The admitted step."),
  trajectory: idSchema,
  agent: idSchema.describe("The agent whose step it was."),
  index: count.describe("The record that spent the receipt."),
} satisfies Members<Redeemed>);

export const policyAnswerSchema = z.object({
  ledger: z.string().describe("The founding digest, which a signature on a step covers."),
  version: z.int().min(1),
  policy: policySchema,
  ruleTokens: z.record(z.string(), z.string()).describe("For each rule, a token that the gate signed."),
  publicUrl: text("Where people reach the dashboard."),
  revoked: z.array(z.string()).describe("Agents that hold nothing until an amendment's entry for them is `{}`."),
  agent: z
    .object({ id: idSchema, ...agentSchema.shape })
    .optional()
    .describe("The token's own agent, as it is listed."),
});

const recovery = {
  kind: z.literal("recovery"),
  checkpoint: text("The checkpoint that proves the cause."),
  nonce: z.string(),
};

const groundSchema = z.object({
  code: z.enum(["uncertain", "reserved", "forbidden", "unmet"]),
  rule: idSchema.optional(),
  ofTask: z.literal(true).optional(),
  roles: z.array(idSchema).optional().describe("For `uncertain`: the roles that bound the step."),
  about: z.array(z.string()).optional().describe("The entries and doubts that a standing approval would cover."),
  limits: z
    .array(
      z.object({
        arg: z.string(),
        is: z.enum(["at most", "at least", "exactly"]),
        value: z.union([z.string(), z.number(), z.boolean()]),
      }),
    )
    .optional()
    .describe("The values of a tool's arguments that it would cover."),
} satisfies Members<Ground>);

const exceptionSchema = z.object({
  kind: z.literal("exception"),
  trajectory: idSchema,
  step: idSchema,
  agent: idSchema,
  // The record always has it.
  action: hashSchema.optional().describe("Another agent's token gets no member from this one on.") as z.ZodType<string>,
  grounds: z.array(groundSchema).optional().describe("The findings that escalated. Each must be answered."),
  owner: idSchema.optional().describe("The person who owns the agent."),
  likeness: hashSchema.optional(),
  similar: text("The kind of action, where it can be approved ahead.").optional(),
  project: text("The project, where it can be approved for all of that.").optional(),
} satisfies Members<ExceptionBody>);

const motionBodySchema = z.union([
  z.object({ kind: z.literal("amendment"), patch: patchSchema }),
  z.object({ kind: z.literal("revocation"), target: targetSchema }),
  exceptionSchema,
  z.object({ kind: z.literal("erasure"), trajectory: idSchema }),
  z.object({ kind: z.literal("release"), hold: idSchema }),
  z.object({ kind: z.literal("erasure"), subject: z.string().describe("The subject's pseudonym.") }),
  z.discriminatedUnion("cause", [
    z.object({
      ...recovery,
      cause: z.literal("rollback"),
      revoke: z.array(idSchema),
      end: z.array(idSchema).optional(),
      undone: z.object({ version: count.optional(), erased: z.array(idSchema) }).optional(),
    }),
    z.object({ ...recovery, cause: z.literal("clock"), time }),
  ]),
]) satisfies z.ZodType<MotionBody>;

const stopTarget = z.union([
  z.object({ agent: idSchema }),
  z.object({ trajectory: idSchema, grant: idSchema }),
  z.object({ all: z.literal(true) }),
]) satisfies z.ZodType<StopTarget>;

export const sideEffectsSchema = z.object({
  returned: z.array(idSchema).describe("The revoked agents that it brings back."),
  stillStopped: z.array(idSchema).describe("Those of them that a stop still holds."),
  stillRevoked: z.array(idSchema).describe("The revoked agents that it names, and does not bring back."),
  finalStops: z.array(z.object({ motion: idSchema, target: stopTarget })).describe("The stops that it gives a quorum."),
  reopensEnrolment: z.literal(true).optional().describe("People may enrol again, after everything was revoked."),
});

const stopStateSchema = z.object({
  holds: z
    .array(z.object({ status: z.enum(["suspended", "revoked"]), target: stopTarget, motion: idSchema.optional() }))
    .describe("The other stops and revocations that hold its target now."),
  observed: z.array(idSchema).describe("The agents under it that are only observed, and that no stop holds up."),
  isEnrolled: z.literal(true).optional().describe("For a key: its target is an enrolled agent."),
});

const escalatedSchema = z.object({
  why: text("Why the step escalated."),
  reasons: z
    .array(z.object({ text: z.string(), rule: z.string().optional() }))
    .describe("Each finding that escalated: a rule's text and name, or the gate's sentence."),
  origin: z
    .object({ request: z.string(), project: z.string(), branch: z.string(), client: z.string(), user: z.string() })
    .partial()
    .describe("What the agent was asked, and where, by its adapter's word. Masked."),
  objectedTo: text("For `changes`: those that need the approval, one on each line.").optional(),
  effect: text("Its recorded effect, in a line."),
  action: (z.looseObject({ type: z.string() }) as z.ZodType as z.ZodType<Action>)
    .optional()
    .describe("Masked. Absent once erased."),
  isCut: z.boolean().describe("Whether only the start of the action is given."),
  salt: text("Ties `action` to the body's hash, while the motion is open and nothing is masked or cut.").optional(),
  command: text("For `changes`: the command that made them, masked.").optional(),
} satisfies Members<EscalatedStep>);

const extentSchema = z.object({
  kept: z.int().describe("How many of the subject's trajectories still have their content."),
  erased: z.int(),
  steps: z.int(),
  agents: z.array(idSchema),
  from: z.string().optional(),
  to: z.string().optional(),
  rows: z
    .array(
      z.object({
        id: idSchema,
        started: z.string(),
        updated: z.string(),
        agent: idSchema,
        steps: z.int(),
        goal: z.string().describe("Masked."),
        isErased: z.boolean(),
      }),
    )
    .describe("The newest 100."),
  isLimited: z.boolean().describe("The reader sees only some teams or a period, and this covers only those."),
});

export const erasureReceiptSchema = z.object({ text: z.string().describe("The receipt, as a file has it.") });

export const motionSchema = z
  .object({
    id: idSchema,
    kind: z.enum(["amendment", "revocation", "exception", "erasure", "release", "recovery"]),
    digest: hashSchema.describe("What a vote signs."),
    status: z.enum(["open", "ratified", "rejected", "expired", "superseded", "withdrawn"]),
    lapsed: z
      .enum(Object.keys(LAPSE_CLAUSES) as ExceptionLapse[])
      .optional()
      .describe("Why an exception can no longer be voted on or used. One that was open is then `expired`."),
    approvals: count,
    needed: count,
    ledger: hashSchema.describe("The founding digest."),
    version: z.int().min(1).describe("The policy version that it was made on."),
    body: motionBodySchema,
    proposer: z.union([z.object({ agent: idSchema }), z.object({ person: idSchema })]),
    text: hashSchema.optional().describe("The salted hash of the proposer's words."),
    time,
    expires: time.optional().describe("Absent while a stop is in force."),
    votes: z.array(
      z.object({ authority: idSchema, vote: z.enum(["approve", "reject"]), standing: standingSchema.optional(), time }),
    ),
    awaiting: z.array(idSchema).optional().describe("For an open exception: the people who may still help to pass it."),
    isMasked: z
      .literal(true)
      .optional()
      .describe("A label that came later masks this exception, so `body` is not what the digest covers."),
    refusal: refusalSchema.optional().describe("On reading an exception that a person ended with a reason."),
    standing: z
      .object({
        terms: standingSchema,
        ended: text("Why it no longer holds, as a code such as `retracted`.").optional(),
      })
      .optional()
      .describe("On reading an exception that gave a standing approval."),
    coveredBy: idSchema
      .optional()
      .describe("On reading an open or withdrawn exception: a standing approval that now covers it."),
    title: z.string().optional(),
    reason: z.string().optional(),
    cites: z.array(z.object({ trajectory: idSchema, step: idSchema })).optional(),
    salt: text("Ties `title`, `reason` and `cites` to `text`. Only reading a motion gives these four.").optional(),
    sideEffects: sideEffectsSchema.optional().describe("On reading an amendment that is open or ratified."),
    obstacles: obstaclesSchema.optional().describe("On reading an open erasure that cannot be ratified now."),
    erasesAtOnce: dueCountSchema
      .optional()
      .describe("On reading, with a person's key, an open motion that shortens `retention.max` or releases a hold."),
    erases: extentSchema.optional().describe("On reading, with a person's key, a subject's open or ratified erasure."),
    stop: stopStateSchema.optional().describe("On reading a stop."),
    escalated: escalatedSchema.optional().describe("On reading an exception with a person's key."),
  } satisfies Members<FullAnswer>)
  .describe("A motion, as it stands.");

export const revealedRequestSchema = z.object({ body: motionBodySchema });

export const healthSchema = z.object({
  ok: z.literal(true),
  founded: z.boolean(),
  altered: z.array(count).optional().describe("Records that were found altered or missing."),
});

export const errorSchema = z.object({
  error: z.object({
    code: z.enum(Object.keys(STATUS) as ErrorCode[]).describe("Stable, for programs."),
    message: text("A sentence for people."),
    expected: count.optional().describe("With `gap`: how many events the chain has."),
    head: z.string().optional().describe("With `gap`: the chain's head after those events."),
    cause: z.enum(["rollback", "clock", "damage"]).optional().describe("With `halted`: why."),
    motion: idSchema.optional().describe("With `conflict` on a vote: the stop in force to approve instead."),
    obstacles: obstaclesSchema.optional().describe("With `conflict` on an erasure: what stops it."),
    index: count.optional().describe("With `corrupt`: the record that was altered."),
    credential: z
      .enum(["expired", "ended", "replaced"])
      .optional()
      .describe("With `unauthenticated`, for an enrolled agent."),
    founded: z.literal(false).optional().describe("With `unavailable`: the server has no ledger yet."),
  }),
});

export const otlpAnswerSchema = z.object({
  partialSuccess: z.object({ rejectedSpans: z.string(), errorMessage: z.string() }).optional(),
});

export const otlpStatusSchema = z.object({ code: z.int().describe("A gRPC status code."), message: z.string() });
