import { seenBy } from "../../lib/ledger/sight/seen-by.ts";
import { submitMotion } from "../../lib/services/motions/propose-motion.ts";
import { vote } from "../projections/traffic.ts";
import { POLICY } from "../support/ledger.ts";

const { planner, worker, trial } = POLICY.agents;

export const AGENTS = {
  planner: { ...planner, team: "payments" },
  worker: { ...worker, opensTasks: true, team: "support" },
  trial: { ...trial, owner: "tess" },
};

/** As the dashboard hands it to a route. */
export async function as(ledger, person) {
  await ledger.currentHead();
  return seenBy(ledger, person);
}

export async function amend(ledger, patch) {
  const request = { kind: "amendment", patch, title: "A change", reason: "It is needed." };
  const { motion } = await submitMotion(ledger, { person: "ada" }, request);
  for (const authority of ["ben", "cy"]) await vote(ledger, motion.id, authority);
}

/** What a call answers, with a refusal as a value. */
export const outcomeOf = (call) => call.catch(({ code, message }) => ({ code, message }));
