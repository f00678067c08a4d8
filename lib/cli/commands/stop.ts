import type { Command } from "commander";
import { canonicalJson } from "../../crypto/canonical.ts";
import { HoldfastError } from "../../records/errors.ts";
import { own } from "../../records/json.ts";
import type { RevocationTarget } from "../../records/motion.ts";
import type { Policy } from "../../records/policy.ts";
import { signAndVote } from "../motions/ballot.ts";
import { nameOfTarget, standingOf } from "../motions/describe.ts";
import { atDesk, type DeskOptions, withDeskOptions } from "../motions/desk.ts";
import { targetOf, type TargetOptions, withTargetOptions } from "../motions/target.ts";
import { print, printJson, warn } from "../output.ts";

export function register(program: Command): void {
  const command = program
    .command("stop")
    .description("suspend an agent, a grant or everything at once, with one signature");
  withDeskOptions(withTargetOptions(command).option("--reason <text>", "why", "")).action(stop);
}

function stop(options: DeskOptions & TargetOptions & { reason: string }): Promise<void> {
  const body = { kind: "revocation", target: targetOf(options) } as const;
  const name = nameOfTarget(body.target);
  return atDesk(options, async (desk) => {
    const motion = await desk.propose({ ...body, title: `Stop ${name}`.slice(0, 200), reason: options.reason });
    if (canonicalJson(motion.body) !== canonicalJson(body)) {
      throw new HoldfastError(
        "bad_signature",
        "The server answered with another motion. Nothing was signed, and nothing is stopped.",
      );
    }
    const hasApproved = motion.votes.some(({ authority, vote }) => authority === desk.authority && vote === "approve");
    const after = hasApproved ? motion : await signAndVote(desk, motion, "approve");
    if (options.json) printJson(after);
    else print(`Stopped ${name}. ${standingOf(after)}`);
    if (after.status === "open")
      warn("It stays suspended until the motion is decided: ratifying revokes it, and rejecting lifts the stop.");
    warn(caveatOf(desk.policy, body.target));
  });
}

function caveatOf(policy: Policy, target: RevocationTarget): string {
  const general = "An agent that is only observed does not ask the gate first, so it cannot be stopped here.";
  if (!("agent" in target)) return general;
  const listed = own(policy.agents, target.agent);
  if (!listed)
    return `The policy lists no agent ${target.agent}: this stops any delegate of that name. Check the spelling.`;
  return listed.mode === "observe"
    ? `${target.agent} is only observed, so this does NOT hold it up. Stop its process too.`
    : general;
}
