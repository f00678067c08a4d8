// From the options of `holdfast vote` to the answer that is signed.
import { type Command, InvalidArgumentError, Option } from "commander";
import type { Answer } from "../../authoring/ballot.ts";
import { assertOffered, standingOffer } from "../../core/governance/standing-terms.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { LONGEST_REASON, type VoteChoice } from "../../core/records/motion.ts";
import { type Duration, durationToMilliseconds } from "../../core/records/names.ts";
import { durationSchema } from "../../core/records/schemas/names.ts";
import type { StandingTerms } from "../../core/records/standing.ts";
import type { MotionAnswer } from "../../services/motions/locate-motion.ts";
import { z } from "zod";

const DEFAULT_PERIOD = "7d";

export interface AnswerOptions {
  for?: "once" | StandingTerms["reach"];
  until?: string;
  reason?: string;
}

function parseUntil(text: string): string {
  const isDuration = durationSchema.safeParse(text).success;
  const isTime = z.union([z.iso.date(), z.iso.datetime({ offset: true })]).safeParse(text).success;
  const end = new Date(isDuration ? Date.now() + durationToMilliseconds(text as Duration) : isTime ? text : NaN);
  if (end.getUTCFullYear() <= 9999) return end.toISOString();
  throw new InvalidArgumentError("Give a duration such as 7d, a date such as 2030-01-31, or a time with its zone.");
}

export function withAnswerOptions(command: Command): Command {
  const reach = new Option("--for <reach>", "approve a request once, or its kind of action ahead");
  return command
    .addOption(reach.choices(["once", "trajectory", "project"]))
    .option("--until <when>", `when that ends: a duration, a date or a time (default: ${DEFAULT_PERIOD})`, parseUntil)
    .option("--reason <text>", "with reject: end a request at once, and tell the agent why");
}

function invalid(message: string): HoldfastError {
  return new HoldfastError("invalid", message);
}

/** What can be refused before a passphrase is asked for. */
export function assertAnswerOptions(vote: VoteChoice | undefined, { for: reach, until, reason }: AnswerOptions): void {
  if (reach !== undefined && vote !== "approve") throw invalid("--for goes with approve.");
  if (until !== undefined && (reach ?? "once") === "once")
    throw invalid("--until goes with --for trajectory or --for project.");
  if (reason === undefined) return;
  if (vote !== "reject") throw invalid("--reason goes with reject.");
  if (reason.trim() === "" || reason.length > LONGEST_REASON)
    throw invalid(`A reason has 1 to ${LONGEST_REASON} characters.`);
}

/** The terms come from the motion's body, which its digest covers. */
export function chooseAnswer(motion: MotionAnswer, vote: VoteChoice, options: AnswerOptions): Answer {
  const { for: reach = "once", reason } = options;
  if (motion.body.kind !== "exception" && (options.for ?? reason) !== undefined) {
    throw invalid(`${motion.id} is no agent's request, so it takes neither --for nor --reason.`);
  }
  if (reach === "once") return { vote, reason };
  const offer = standingOffer(motion);
  const { similar = "", project = "", latest } = offer ?? {};
  const usual = parseUntil(DEFAULT_PERIOD);
  const until = options.until ?? (latest && latest[reach] < usual ? latest[reach] : usual);
  const standing: StandingTerms = reach === "project" ? { reach, similar, project, until } : { reach, similar, until };
  assertOffered(standing, offer, new Date().toISOString());
  return { vote, standing };
}
