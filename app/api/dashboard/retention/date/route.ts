import { dateConfirmationSchema } from "@/lib/gate/schemas/retention.ts";
import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { confirmDate } from "@/lib/services/retention/confirm-date.ts";

export const POST = dashboardRoute(
  { permission: "vote", sight: "common", body: dateConfirmationSchema },
  ({ ledger, viewer, body }) => confirmDate(ledger, { person: viewer.id, date: body.date }),
);
