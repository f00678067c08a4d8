import { z } from "zod";
import { dashboardRoute, readBody } from "@/lib/server/auth/route.ts";
import { addComment, commentsOn } from "@/lib/services/motions/comment.ts";

const commentSchema = z.strictObject({ text: z.string().trim().min(1, "A comment cannot be empty.").max(10_000) });

export const GET = dashboardRoute<{ id: string }>("view", ({ ledger, params }) => commentsOn(ledger, params.id));

export const POST = dashboardRoute<{ id: string }>("review", async ({ ledger, params, request, viewer }) =>
  addComment(ledger, { motion: params.id, person: viewer.id, ...(await readBody(request, commentSchema)) }),
);
