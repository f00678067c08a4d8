import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { impactOfRepair } from "@/lib/services/learning/preview-repair.ts";

export const GET = dashboardRoute<{ id: string }>("view", ({ ledger, params }) => impactOfRepair(ledger, params.id));
