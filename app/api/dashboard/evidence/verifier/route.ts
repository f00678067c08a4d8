import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { download } from "@/lib/server/download.ts";
import { offlineVerifier } from "@/lib/services/evidence/read-verifier.ts";

export const GET = dashboardRoute({ permission: "view", sight: "common" }, async () =>
  download(await offlineVerifier(), { name: "holdfast-verifier.html", type: "text/html; charset=utf-8" }),
);
