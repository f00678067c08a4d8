import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { wordsToSign } from "@/lib/services/motions/read-words-to-sign.ts";

export const GET = dashboardRoute(
  { permission: "vote", sight: "filtered", params: ["id"] },
  ({ ledger, params, viewer }) => wordsToSign(ledger, { id: params.id, authority: viewer.id }),
);
