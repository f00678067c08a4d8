import { HoldfastError } from "../../core/records/errors.ts";
import { ID_PATTERN } from "../../core/records/names.ts";
import { listForPerson } from "../../services/requests/list-for-person.ts";
import { authenticatePerson, ledgerFor } from "./caller.ts";
import { type Answer, json, type Route } from "./route.ts";

export const REQUESTS_ROUTE: Route = {
  method: "GET",
  path: "/api/v1/requests",
  bearer: "optional",
  isUrgent: true,
  async handle(call): Promise<Answer> {
    const viewer = await authenticatePerson(call);
    const agent = new URLSearchParams(call.request.url!.split("?")[1]).get("agent") ?? undefined;
    if (agent !== undefined && !ID_PATTERN.test(agent))
      throw new HoldfastError("invalid", "agent must be an agent's id.");
    return json(await listForPerson(ledgerFor(call, { person: viewer }), { viewer, agent }));
  },
};
