import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { reviewQueue } from "@/lib/services/review/read-queue.ts";

export const GET = dashboardRoute({ permission: "view", sight: "filtered" }, ({ ledger }) => reviewQueue(ledger));
