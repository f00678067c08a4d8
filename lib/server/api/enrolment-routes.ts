import {
  confirmationSchema,
  loginRequestSchema,
  logoutRequestSchema,
  renewalRequestSchema,
} from "../../gate/schemas/enrolment.ts";
import { assertCredential } from "../../services/agents/authenticate.ts";
import { confirmLogin } from "../../services/enrolment/answer-login.ts";
import { endAgent } from "../../services/enrolment/end-agent.ts";
import { offerLogin } from "../../services/enrolment/offer-login.ts";
import { credentialStateOf } from "../../services/enrolment/read-credential.ts";
import { renewCredential } from "../../services/enrolment/renew-credential.ts";
import { pollLogin, startLogin } from "../../services/enrolment/start-login.ts";
import { parseBody } from "./body.ts";
import { authenticatePerson } from "./caller.ts";
import { type Answer, json, type Route } from "./route.ts";

const limit = 2048;

export const ENROLMENT_ROUTES: Route[] = [
  {
    method: "POST",
    path: "/api/v1/logins",
    bearer: "unused",
    limit,
    async handle({ ledger, body, request, runtime }): Promise<Answer> {
      const from = { address: request.socket.remoteAddress ?? "", publicUrl: runtime.settings.publicUrl };
      return json(await startLogin(ledger, parseBody(body, loginRequestSchema), from), 201);
    },
  },
  {
    method: "GET",
    path: "/api/v1/logins/{code}",
    bearer: "unused",
    limit,
    handle: async ({ ledger, params }) => json(await pollLogin(ledger, params[0]!)),
  },
  {
    method: "GET",
    path: "/api/v1/logins/{code}/offer",
    bearer: "optional",
    limit,
    handle: async (call) => json(await offerLogin(call.ledger, call.params[0]!, await authenticatePerson(call))),
  },
  {
    method: "POST",
    path: "/api/v1/logins/{code}/confirmation",
    bearer: "unused",
    limit: 32 * 1024,
    handle: async ({ ledger, params, body }) =>
      json(await confirmLogin(ledger, params[0]!, parseBody(body, confirmationSchema))),
  },
  {
    method: "GET",
    path: "/api/v1/credential",
    bearer: "required",
    limit,
    async handle({ ledger, credential }): Promise<Answer> {
      const { governance } = await ledger.currentHead();
      assertCredential(governance, credential());
      return json(credentialStateOf(governance, credential().agent));
    },
  },
  {
    method: "POST",
    path: "/api/v1/renewals",
    bearer: "unused",
    limit,
    handle: async ({ ledger, body }) => json(await renewCredential(ledger, parseBody(body, renewalRequestSchema))),
  },
  {
    method: "POST",
    path: "/api/v1/logouts",
    bearer: "unused",
    isUrgent: true,
    limit,
    handle: async ({ ledger, body }) => json(await endAgent(ledger, parseBody(body, logoutRequestSchema))),
  },
];
