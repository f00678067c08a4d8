import { listPeople } from "@/lib/server/auth/list-people.ts";
import { dashboardRoute } from "@/lib/server/auth/route.ts";

export const GET = dashboardRoute({ permission: "view", sight: "filtered" }, listPeople);
