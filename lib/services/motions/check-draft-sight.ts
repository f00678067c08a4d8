import { policyAfter } from "../../core/governance/motions.ts";
import { policyProblems } from "../../core/policy/validate/validate.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { own } from "../../core/records/json.ts";
import type { MotionBody } from "../../core/records/motion.ts";
import type { Policy } from "../../core/records/policy.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import { chainsInSight } from "../../ledger/sight/chains-in-sight.ts";
import { policyInSight } from "../policy/policy-in-sight.ts";
import { trajectoriesOfSubject } from "../subjects/find-subject.ts";
import { unknownSubject } from "../subjects/look-up-subject.ts";
import { isBodyInSight } from "./motions-in-sight.ts";

/** Validation would name the entry: say, another team's agent whose role or owner the patch removes. */
function breaksHidden(ledger: Ledger, before: Policy, after: Policy): boolean {
  const seen = policyInSight(ledger, after);
  return policyProblems(after, { needsAuthorities: true, amends: before }).some(({ path: [section, id] }) => {
    if (section !== "agents" && section !== "rules") return false;
    return (
      own<unknown>(after[section], String(id)) !== undefined && own<unknown>(seen[section], String(id)) === undefined
    );
  });
}

export async function assertTrajectoriesInSight(ledger: Ledger, trajectories: string[]): Promise<void> {
  const seen = await chainsInSight(ledger, trajectories);
  const unseen = trajectories.find((id) => !seen.has(id));
  if (unseen !== undefined) throw new HoldfastError("invalid", `There is no trajectory ${unseen}.`);
}

/** A limited person drafts on the part of the policy that they see, and so must not change or delete the rest. */
export async function assertDraftInSight(ledger: Ledger, body: MotionBody): Promise<void> {
  if (!ledger.sight) return;
  const { policy } = (await ledger.currentHead()).governance;
  const target = body.kind === "revocation" ? body.target : body;
  if ("trajectory" in target) await assertTrajectoriesInSight(ledger, [target.trajectory]);
  const isBroken = body.kind === "amendment" && breaksHidden(ledger, policy, policyAfter(policy, body)!);
  if (!isBroken && (await isBodyInSight(ledger, body, policy))) return;
  if ("subject" in target) {
    const theirs = await trajectoriesOfSubject(ledger.store, target.subject, ledger.head.tree.size);
    if ((await chainsInSight(ledger, theirs)).size === 0) throw unknownSubject(ledger);
    throw new HoldfastError(
      "forbidden",
      "This would also erase trajectories outside your teams. Ask somebody who sees every agent to propose it.",
    );
  }
  if ("rule" in target) throw new HoldfastError("invalid", `The policy has no rule ${target.rule}.`);
  if ("agent" in target) throw new HoldfastError("invalid", `Your teams have no agent ${target.agent}.`);
  throw new HoldfastError(
    "forbidden",
    "This would change something outside your teams, which you cannot see. Leave that part as it is, or ask somebody who sees every agent to propose it.",
  );
}
