import { z } from "zod";
import type { CredentialState, LoginStarted, LoginState } from "../../../core/records/enrolment.ts";
import { hashSchema, idSchema } from "../../../core/records/schemas/names.ts";
import { scopeSchema } from "../../../core/records/schemas/scope.ts";
import {
  confirmationSchema,
  loginRequestSchema,
  logoutRequestSchema,
  renewalRequestSchema,
} from "../../../gate/schemas/enrolment.ts";
import type { LoginOffer } from "../../../services/enrolment/offer-login.ts";

const time = z.iso.datetime();
const someText = z.string().optional();

const credential = z.object({
  ledger: hashSchema,
  agent: idSchema,
  person: idSchema.describe("Its owner."),
  role: idSchema,
  name: someText,
  key: z.string(),
  serial: z.int().min(0).describe("What the next renewal signs."),
  expires: time,
  renewAfter: time.describe("An earlier renewal records nothing."),
}) satisfies z.ZodType<CredentialState>;

export const ENROLMENT_SCHEMAS = {
  Confirmation: confirmationSchema,
  Credential: credential,
  LoggedOut: z.object({ agent: idSchema }),
  LoginOffer: z.object({
    ledger: hashSchema,
    person: idSchema,
    key: z.string(),
    token: z.string(),
    name: someText,
    until: time,
    status: z.enum(["pending", "denied", "expired", "enrolled"]),
    agent: idSchema.optional().describe("Once it is enrolled."),
    refusal: someText.describe("Why this person can confirm nothing."),
    roles: z.array(
      z.object({
        role: idSchema,
        scope: scopeSchema,
        lifetime: z.string(),
        resumes: idSchema.optional().describe("The earlier agent that the laptop would go on as."),
        refusal: someText,
        taken: z.array(z.object({ agent: idSchema, name: someText, time })),
      }),
    ),
  }) satisfies z.ZodType<LoginOffer>,
  LoginRequest: loginRequestSchema,
  LoginStarted: z.object({
    code: z.string(),
    url: z.string().describe("Where the person confirms."),
    until: time,
    interval: z.int().describe("Seconds between polls."),
  }) satisfies z.ZodType<LoginStarted>,
  LoginState: z.union([
    z.object({ status: z.enum(["pending", "denied", "expired"]) }),
    z.object({ status: z.literal("enrolled"), credential }),
  ]) satisfies z.ZodType<LoginState>,
  Logout: logoutRequestSchema,
  Renewal: renewalRequestSchema,
};
