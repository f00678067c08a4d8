import { dateConfirmationSchema, holdRequestSchema } from "../../gate/schemas/retention.ts";
import { seenBy } from "../../ledger/sight/seen-by.ts";
import { confirmDate } from "../../services/retention/confirm-date.ts";
import { placeHold } from "../../services/retention/place-hold.ts";
import { readRetention } from "../../services/retention/read-retention.ts";
import { parseBody } from "./body.ts";
import { authenticatePerson } from "./caller.ts";
import { type Answer, json, type Route } from "./route.ts";

export const RETENTION_ROUTES: Route[] = [
  {
    method: "GET",
    path: "/api/v1/retention",
    bearer: "optional",
    limit: 1024,
    async handle(call): Promise<Answer> {
      const person = await authenticatePerson(call);
      return json(await readRetention(seenBy(call.ledger, person)));
    },
  },
  {
    method: "POST",
    path: "/api/v1/holds",
    bearer: "optional",
    isUrgent: true,
    limit: 64 * 1024,
    async handle(call): Promise<Answer> {
      const person = await authenticatePerson(call);
      return json(await placeHold(seenBy(call.ledger, person), person, parseBody(call.body, holdRequestSchema)));
    },
  },
  {
    method: "POST",
    path: "/api/v1/retention/date",
    bearer: "optional",
    limit: 1024,
    async handle(call): Promise<Answer> {
      const person = await authenticatePerson(call);
      return json(await confirmDate(call.ledger, { person, ...parseBody(call.body, dateConfirmationSchema) }));
    },
  },
];
