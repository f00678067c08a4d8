import { neverEnrolled, proposeUnenrolment } from "../../core/governance/enrol.ts";
import type { LogoutRequest } from "../../core/records/enrolment.ts";
import { isHoldfastError } from "../../core/records/errors.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { seesAgent } from "../../ledger/sight/sight.ts";

/** Ends an enrolled agent for good, by its own key or for a person whom the caller has authenticated. */
export async function endAgent(
  ledger: Ledger,
  request: LogoutRequest | { agent: string; person: string },
): Promise<{ agent: string }> {
  if (!seesAgent(ledger.sight, request.agent)) throw neverEnrolled(request.agent);
  try {
    await ledger.transact((attempt) =>
      attempt.stage((stage) =>
        stage.toGovernance(proposeUnenrolment(stage.governance, request, stage.place("governance"))),
      ),
    );
  } catch (error) {
    // It has ended already, which is all that was asked.
    if (!isHoldfastError(error, "closed")) throw error;
  }
  return { agent: request.agent };
}
