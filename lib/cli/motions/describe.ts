import { policyAfter } from "../../governance/motions.ts";
import { policyDiff } from "../../policy/diff.ts";
import type { Direction } from "../../policy/meaning.ts";
import type { MotionBody, RevocationTarget } from "../../records/motion.ts";
import type { MotionAnswer } from "../../services/motion-state.ts";
import { meaningOf } from "../../services/motions/meaning.ts";
import { recoverySentences } from "../../services/motions/recovery-meaning.ts";
import type { ReadMotion } from "../../services/read-motion.ts";
import { oneLine } from "../output.ts";
import type { Desk } from "./desk.ts";

const DIRECTIONS: Record<Direction, string> = {
  widens: "It WIDENS authority.",
  narrows: "It narrows authority.",
  both: "It WIDENS authority in some ways, and narrows it in others.",
  neutral: "It changes no authority.",
  unknown: "Holdfast cannot tell whether it widens or narrows authority.",
};
const SIGNS = { same: " ", added: "+", removed: "-" };

export function nameOfTarget(target: RevocationTarget): string {
  if ("agent" in target) return `agent ${target.agent}`;
  if ("rule" in target) return `rule ${target.rule}`;
  return "grant" in target ? `grant ${target.grant} of trajectory ${target.trajectory}` : "every agent and grant";
}

function effectOf(body: MotionBody): string {
  switch (body.kind) {
    case "amendment":
      return `Amends the policy with this patch: ${JSON.stringify(body.patch)}`;
    case "revocation":
      return `Revokes ${nameOfTarget(body.target)}.`;
    case "exception":
      return `Admits once the action that ${body.agent} asked for in step ${body.step} of trajectory ${body.trajectory}. A listed agent and its helpers share an exception.`;
    case "erasure":
      return `Erases the content of trajectory ${body.trajectory} for good, and ends it.`;
    case "recovery":
      return `Ends the gate's halt, which a ${body.cause === "clock" ? "wrong clock" : "rollback"} caused.`;
  }
}

export function standingOf({ id, status, approvals, needed }: MotionAnswer): string {
  return oneLine(`Motion ${id} is ${status}, with ${approvals} of ${needed} approvals.`);
}

/** A motion for a terminal. Each line is escaped, so that the proposer's words cannot pass for ours. */
export function describeMotion(desk: Desk, motion: ReadMotion["answer"]): string {
  const { id, body, proposer, version, title, reason, cites = [] } = motion;
  const by = "agent" in proposer ? `the agent ${proposer.agent}` : proposer.person;
  const lines = [`Motion ${id}, proposed by ${by} on policy version ${version}`, effectOf(body)];
  const after = version === desk.version ? policyAfter(desk.policy, body) : undefined;
  if (after) {
    const { direction, changes } = meaningOf(body, desk);
    lines.push("", DIRECTIONS[direction], ...changes.map(({ sentence }) => `  * ${sentence}`));
    for (const hunk of policyDiff(desk.policy, after))
      lines.push("", ...hunk.lines.map(({ kind, text }) => `${SIGNS[kind]} ${text}`));
  }
  if (body.kind === "recovery") lines.push("", ...recoverySentences(body).map((sentence) => `  * ${sentence}`));
  if (title !== undefined)
    lines.push("", "In the proposer's words:", ...[title, ...(reason ?? "").split("\n")].map((line) => `  > ${line}`));
  for (const { trajectory, step } of cites) lines.push(`  > cites step ${step} of trajectory ${trajectory}`);
  lines.push("", `Ledger: ${desk.ledger}`, `Digest: ${motion.digest}`, standingOf(motion));
  return lines.map(oneLine).join("\n");
}
