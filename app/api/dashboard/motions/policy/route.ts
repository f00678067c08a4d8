import { dashboardRoute } from "@/lib/server/auth/route.ts";

/** What the editor starts from, and watches. */
export const GET = dashboardRoute({ permission: "propose" }, async ({ ledger }) => {
  const { policy, version } = (await ledger.currentHead()).governance;
  return { policy, version };
});
