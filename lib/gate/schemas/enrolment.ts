import { z } from "zod";
import {
  LAPTOP_NAME,
  type LoginRequest,
  type LogoutRequest,
  type RenewalRequest,
  TOKEN_HASH,
} from "../../core/records/enrolment.ts";
import { idSchema } from "../../core/records/schemas/names.ts";
import { textLike } from "../../core/records/schemas/parts.ts";

const agentSignature = textLike(/^[\w-]{86}$/, "must be an Ed25519 signature in base64url");

const credential = {
  key: textLike(/^ed25519:[\w-]{43}$/, "must be ed25519: and 43 characters of base64url").describe("The agent's key."),
  token: textLike(TOKEN_HASH, "must be sha256: and the token's hash in lower-case hex").describe("The token's hash."),
  proof: agentSignature.describe("By `key`, over the lines `holdfast/possession/v1`, key and token."),
};

export const loginRequestSchema = z.strictObject({
  ...credential,
  name: textLike(LAPTOP_NAME, "must be a letter or digit, then up to 31 letters, digits, _ or -")
    .optional()
    .describe("The laptop's name, which the ledger keeps for ever."),
  role: idSchema.optional().describe("The role to offer first."),
  resumes: z
    .strictObject({ agent: idSchema, signature: agentSignature })
    .optional()
    .describe("Its earlier agent, whose key signs the lines `holdfast/resume/v1`, agent, key and token."),
}) satisfies z.ZodType<LoginRequest>;

export const confirmationSchema = z.strictObject({
  person: idSchema,
  role: idSchema,
  resumes: idSchema.optional().describe("As the offer gives it for this role."),
  signature: z.string().max(16_384).describe("The person's, over `holdfast/enrolment/v1` and the terms."),
});
export type Confirmation = z.infer<typeof confirmationSchema>;

export const renewalRequestSchema = z.strictObject({
  agent: idSchema,
  serial: z.int().min(0).describe("That of the present credential."),
  ...credential,
  signature: agentSignature.describe(
    "By the present key, over the lines `holdfast/renewal/v1`, ledger, agent, serial, key and token.",
  ),
}) satisfies z.ZodType<RenewalRequest>;

export const logoutRequestSchema = z.strictObject({
  agent: idSchema,
  signature: agentSignature.describe("By the present key, over the lines `holdfast/logout/v1`, ledger and agent."),
}) satisfies z.ZodType<LogoutRequest>;
