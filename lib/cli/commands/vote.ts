import { Argument, type Command } from "commander";
import { HoldfastError } from "../../core/records/errors.ts";
import type { VoteChoice } from "../../core/records/motion.ts";
import { confirm } from "../confirm.ts";
import { digestAt, signAndVote } from "../motions/ballot.ts";
import { type AnswerOptions, assertAnswerOptions, chooseAnswer, withAnswerOptions } from "../motions/choose-answer.ts";
import { answerLines, choiceLines, nextLines } from "../motions/describe-answer.ts";
import { describeMotion, outcomeLines } from "../motions/describe.ts";
import { withSigningSession, type SigningOptions, withSigningOptions } from "../motions/signing-session.ts";
import { print, printJson, warn } from "../output.ts";

interface Options extends SigningOptions, AnswerOptions {
  yes?: boolean;
  digest?: string;
}

export function register(program: Command): void {
  const command = program
    .command("vote")
    .description("show a motion or an agent's request, and sign a vote on it with a key file")
    .argument("<motion>", "its id, such as m12")
    .addArgument(new Argument("[vote]", "without one, the motion is only shown").choices(["approve", "reject"]))
    .option("--digest <digest>", "sign without asking, but only a motion with this digest")
    .option("--yes", "sign without asking");
  withSigningOptions(withAnswerOptions(command)).action(vote);
}

function vote(id: string, choice: VoteChoice | undefined, options: Options): Promise<void> {
  assertAnswerOptions(choice, options);
  if (choice !== undefined && options.passphraseStdin && !options.yes && options.digest === undefined)
    throw new HoldfastError(
      "invalid",
      "With --passphrase-stdin nobody can be asked to confirm. Add --digest or --yes.",
    );
  return withSigningSession({ ...options, isForRequests: true }, async (session) => {
    const motion = await session.read(id);
    if (motion.id !== id)
      throw new HoldfastError("bad_signature", `The server showed another motion than ${id}. Nothing was signed.`);
    // A masked request is checked against its digest as it is signed.
    const digest = motion.isMasked ? motion.digest : digestAt(session, motion);
    const show = (lines: string[]): void => lines.forEach((line) => (options.json ? warn : print)(line));
    show([describeMotion(session, motion)]);
    if (choice === undefined) return options.json ? printJson(motion) : show(choiceLines(motion, session.authority));
    if (options.digest !== undefined && options.digest !== digest) {
      throw new HoldfastError("bad_signature", "That is not this motion's digest. Nothing was signed.");
    }
    // Nobody is asked about a vote that would be refused.
    if (!motion.isMasked) digestAt(session, motion, choice);
    const answer = chooseAnswer(motion, choice, options);
    if (motion.isMasked && answer.standing) {
      throw new HoldfastError(
        "invalid",
        "A label that came later covers part of this request, so it cannot be approved ahead.",
      );
    }
    show(answerLines(motion, answer));
    if (!options.yes && options.digest === undefined) await confirm(`Sign "${choice}" as ${session.authority}? [y/N] `);
    const after = await signAndVote(session, motion, answer);
    if (options.json) printJson(after);
    else
      print(
        `\nSigned "${choice}" as ${session.authority}. ${[...outcomeLines(after), ...nextLines(after, answer)].join("\n")}`,
      );
  });
}
