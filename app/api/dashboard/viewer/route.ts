import { dashboardRoute } from "@/lib/server/auth/route.ts";

export const GET = dashboardRoute({ permission: "view", sight: "common" }, ({ viewer }) => viewer);
