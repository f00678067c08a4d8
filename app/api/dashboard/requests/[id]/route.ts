import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { voterWith } from "@/lib/services/motions/identify-voter.ts";
import { viewRequest } from "@/lib/services/requests/view-request.ts";

export const GET = dashboardRoute(
  { permission: "view", sight: "filtered", params: ["id"] },
  async ({ ledger, params, viewer, settings }) => {
    const view = await viewRequest(ledger, params.id, viewer.id);
    return { ...view, voter: voterWith({ id: viewer.id, keys: view.open?.viewer.keys }, settings) };
  },
);
