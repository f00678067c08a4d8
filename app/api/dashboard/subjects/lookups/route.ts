import { z } from "zod";
import { subjectQuestionSchema } from "@/lib/gate/schemas/subject.ts";
import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { listLookups } from "@/lib/services/subjects/list-lookups.ts";
import { reviewSubject } from "@/lib/services/subjects/review-subject.ts";

const query = z.object({ before: z.coerce.number().int().min(0).optional() });

export const GET = dashboardRoute({ permission: "view", sight: "filtered", query }, ({ ledger, viewer, query }) =>
  listLookups(ledger, { viewer: viewer.id, ...query }),
);

/** A POST, so that the reference is in no address and no log. */
export const POST = dashboardRoute(
  { permission: "subjects", sight: "filtered", body: subjectQuestionSchema },
  ({ ledger, viewer, body }) => reviewSubject(ledger, { ...body, person: viewer.id }),
);
