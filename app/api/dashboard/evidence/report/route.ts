import { z } from "zod";
import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { parseAsked } from "@/lib/services/evidence/bundle/parse-asked.ts";
import { makeReport } from "@/lib/services/evidence/report/make-report.ts";
import type { Period } from "@/lib/core/verify/bundle.ts";

const dates = z.object({ from: z.string().optional(), to: z.string().optional() });

export const GET = dashboardRoute(
  { permission: "view", sight: "filtered", query: dates },
  ({ ledger, query, request }) => makeReport(ledger, parseAsked(query) as Period | undefined, request.signal),
);
