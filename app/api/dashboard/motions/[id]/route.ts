import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { viewMotion } from "@/lib/services/motions/view-motion.ts";

export const GET = dashboardRoute<{ id: string }>("view", ({ ledger, params }) => viewMotion(ledger, params.id));
