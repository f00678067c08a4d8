import { z } from "zod";
import {
  type EventBatch,
  MOST_READS,
  type ObservedStep,
  type ReadsRequest,
  type Step,
} from "../../core/records/step.ts";
import { actionSchema, onDisk } from "./action.ts";
import { hashSchema, idSchema } from "../../core/records/schemas/names.ts";
import { LIMITS, listOf, textLike, textUpTo } from "../../core/records/schemas/parts.ts";
import { NONCE_PATTERN } from "../../core/transitions/signed-steps.ts";

export { actionSchema };

const MAX_STATE_LENGTH = 8192;
const sourceTime = textUpTo(64);

const place = {
  agent: idSchema.describe("The agent that acts."),
  trajectory: idSchema.describe("The trajectory that it acts in."),
};

const deed = {
  id: idSchema.describe("Unique in the trajectory. The same step sent again gets the same answer."),
  action: actionSchema,
  evidence: listOf(idSchema).optional().describe("Ids of admitted result steps of this trajectory."),
  grant: idSchema.optional().describe("The id of the step that made the grant. The default is the agent's latest."),
};

export const stepSchema = z
  .strictObject({
    ...place,
    ...deed,
    state: z.string().max(MAX_STATE_LENGTH).optional().describe("The token from the agent's latest decision."),
    exception: idSchema.optional().describe("The ratified exception that admits this action once."),
    signed: z
      .strictObject({
        key: textUpTo(LIMITS.name).describe("A key of the token's agent, as ed25519: and base64url."),
        nonce: textLike(NONCE_PATTERN, "must be 32 digits of lower-case hex").describe(
          "Random, and new for each step.",
        ),
        signature: textUpTo(LIMITS.name).describe("Ed25519 over the holdfast/step/v1 message, in base64url."),
      })
      .optional()
      .describe("The agent's signature. An enrolled agent must sign every step."),
  })
  .describe("An action that an agent asks to take.") satisfies z.ZodType<Step>;

export const planRequestSchema = z
  .strictObject({ ...place, action: deed.action, grant: deed.grant })
  .describe("An action that an agent is about to ask to take.");

export const readsRequestSchema = z
  .strictObject({
    ...place,
    grant: deed.grant,
    workspace: onDisk.workspace,
    worktrees: onDisk.worktrees,
    paths: listOf(textUpTo(LIMITS.path), MOST_READS).describe("Files, spelled as in a `file.read` action."),
  })
  .describe("Files that a confined command could read.") satisfies z.ZodType<ReadsRequest>;

export const observedStepSchema = z
  .strictObject({
    ...place,
    ...deed,
    time: sourceTime.optional().describe("When its source says it happened. It decides nothing."),
  })
  .describe("A step that already happened.") satisfies z.ZodType<ObservedStep>;

const eventSchema = z
  .strictObject({
    ...deed,
    time: z.union([sourceTime, z.number()], "must be short text or a number").describe("By the agent's own clock."),
    nonce: textUpTo(LIMITS.name).describe("Random, so that the event's hash does not give its content away."),
  })
  // Anyone may send a batch, so any fault in an event ends the check. Zod would go on after an unknown key.
  .refine(() => false, { when: ({ issues }) => issues.length > 0, abort: true, error: "is not a valid event" })
  .describe("An observed step in an agent's signed chain.");

export const eventBatchSchema = z
  .strictObject({
    ...place,
    from: z.int().min(0).describe("How many events of this chain came before."),
    events: listOf(eventSchema, LIMITS.events).min(1).describe("The next events, in order."),
    head: hashSchema.describe("The chain's head after the last event."),
    signature: z.string().max(LIMITS.name).describe("Ed25519 over holdfast/events/v1, a newline and the head."),
  })
  .describe("Signed events. A batch is stored whole or not at all.") satisfies z.ZodType<EventBatch>;
