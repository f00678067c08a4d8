import { z } from "zod";
import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { addComment, commentsOn } from "@/lib/services/motions/comment.ts";

const commentSchema = z.strictObject({ text: z.string().trim().min(1, "A comment cannot be empty.").max(10_000) });

export const GET = dashboardRoute({ permission: "view", sight: "filtered", params: ["id"] }, ({ ledger, params }) =>
  commentsOn(ledger, params.id),
);

export const POST = dashboardRoute(
  { permission: "review", sight: "filtered", params: ["id"], body: commentSchema },
  ({ ledger, params, body, viewer }) => addComment(ledger, { motion: params.id, person: viewer.id, ...body }),
);
