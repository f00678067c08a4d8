import { DESCRIPTION_ROUTES } from "./description-routes.ts";
import { GATE_ROUTES } from "./gate-routes.ts";
import { MOTION_ROUTES } from "./motion-routes.ts";
import type { Route } from "./route.ts";
import { TRACE_ROUTE } from "./trace-route.ts";

export const ROUTES: Route[] = [...GATE_ROUTES, ...MOTION_ROUTES, ...DESCRIPTION_ROUTES, TRACE_ROUTE];
