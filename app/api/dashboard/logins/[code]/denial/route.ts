import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { denyLogin } from "@/lib/services/enrolment/answer-login.ts";

export const POST = dashboardRoute({ permission: "view", sight: "common", params: ["code"] }, ({ ledger, params }) =>
  denyLogin(ledger, params.code),
);
