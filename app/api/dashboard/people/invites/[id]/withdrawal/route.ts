import { withdrawInvite } from "@/lib/server/auth/passkey-invites.ts";
import { dashboardRoute } from "@/lib/server/auth/route.ts";

export const POST = dashboardRoute({ permission: "propose", sight: "common", params: ["id"] }, (context) =>
  withdrawInvite(context, context.viewer, context.params.id),
);
