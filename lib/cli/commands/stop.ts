import type { Command } from "commander";
import { canonicalJson } from "../../core/crypto/canonical.ts";
import { hasLostWords, WORDS_LOST } from "../../authoring/check-motion.ts";
import { HoldfastError, isHoldfastError } from "../../core/records/errors.ts";
import { own } from "../../core/records/json.ts";
import type { RevocationTarget } from "../../core/records/motion.ts";
import type { Policy } from "../../core/records/policy.ts";
import type { MotionRequest } from "../../gate/schemas/motion.ts";
import type { FullAnswer } from "../../services/motions/read-in-full.ts";
import { holdSentences, isInForce, nameOfTarget, observedSentence } from "../../services/motions/describe-stop.ts";
import { signAndVote } from "../motions/ballot.ts";
import { standingOf } from "../motions/describe.ts";
import {
  withSigningSession,
  type SigningSession,
  type SigningOptions,
  withSigningOptions,
} from "../motions/signing-session.ts";
import { targetOf, type TargetOptions, withTargetOptions } from "../motions/target.ts";
import { oneLine, print, printJson, warn } from "../output.ts";

export function register(program: Command): void {
  const command = program
    .command("stop")
    .description("suspend an agent, a grant or everything at once, with one signature");
  withSigningOptions(withTargetOptions(command).option("--reason <text>", "why", "")).action(stop);
}

function stop(options: SigningOptions & TargetOptions & { reason: string }): Promise<void> {
  const target = targetOf(options);
  const name = nameOfTarget(target);
  const request = { kind: "revocation", target, title: `Stop ${name}`.slice(0, 200), reason: options.reason } as const;
  return withSigningSession(options, async (session) => {
    const { before, after } = await approveStop(session, request);
    const observed = after.stop && observedSentence(after.stop);
    const done = observed && !("all" in target) ? `Recorded a stop of ${name}.` : `Stopped ${name}.`;
    if (options.json) printJson(after);
    else print(`${done} ${standingOf(after)}`);
    if (after === before) warn("It needed no further approval of yours.");
    else if (isInForce(before)) warn("It was in force already. Your approval joined it, without your reason.");
    if (hasLostWords(before)) warn(WORDS_LOST);
    if (after.status === "open")
      warn("It stays suspended until the motion is decided: ratifying revokes it, and rejecting lifts the stop.");
    // The target may be revoked already, and then rejecting this stop would not free it.
    for (const hold of after.stop ? holdSentences(after.stop) : []) warn(oneLine(hold));
    warn(oneLine(observed ?? caveatOf(session.policy, target, after)));
  });
}

async function approveStop(
  session: SigningSession,
  request: MotionRequest & { kind: "revocation" },
  triesLeft: number = 2,
): Promise<{ before: FullAnswer; after: FullAnswer }> {
  const before = await session.read((await session.propose(request)).id);
  if (canonicalJson(before.body) !== canonicalJson({ kind: request.kind, target: request.target })) {
    throw new HoldfastError(
      "bad_signature",
      "The server answered with another motion. Nothing was signed, and nothing is stopped.",
    );
  }
  try {
    return { before, after: await signAndVote(session, before, { vote: "approve" }) };
  } catch (error) {
    if (isHoldfastError(error, "already_voted") && isInForce(before)) return { before, after: before };
    if (isHoldfastError(error, "closed")) {
      const now = await session.read(before.id);
      if (now.status === "ratified") return { before: now, after: now };
    }
    // Another stop took hold first, or the one that it would have joined was lifted.
    const wasOvertaken = isHoldfastError(error, "conflict");
    if (triesLeft === 0 || !(wasOvertaken || isHoldfastError(error, "closed"))) throw error;
    const joined = await approveStop(session, request, triesLeft - 1);
    if (wasOvertaken)
      await session.withdraw(before.id).catch(() => warn(`Motion ${before.id} is not needed any more.`));
    return joined;
  }
}

function caveatOf(policy: Policy, target: RevocationTarget, { stop }: FullAnswer): string {
  return "agent" in target && !stop?.isEnrolled && !own(policy.agents, target.agent)
    ? `The policy lists no agent ${target.agent}: this stops any delegate of that name. Check the spelling.`
    : "The gate can refuse only the steps that it is asked about.";
}
