import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { download } from "@/lib/server/download.ts";
import { makeReceipt } from "@/lib/services/subjects/make-receipt.ts";

export const GET = dashboardRoute(
  { permission: "view", sight: "filtered", params: ["id"] },
  async ({ ledger, params: { id } }) =>
    download(await makeReceipt(ledger, id), { name: `erasure-receipt-${id}.txt`, type: "text/plain; charset=utf-8" }),
);
