import { dashboardRoute } from "@/lib/server/auth/route.ts";

export const GET = dashboardRoute("view", ({ viewer }) => viewer);
