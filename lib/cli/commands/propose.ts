import type { Command } from "commander";
import { readTextFile } from "../../importers/text.ts";
import { parsePolicyText } from "../../authoring/yaml/load.ts";
import { describePlaced, parseYamlWithPlaces } from "../../authoring/yaml/places.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { mergePatchBetween } from "../../core/records/merge-patch.ts";
import type { Policy } from "../../core/records/policy.ts";
import { motionRequestSchema } from "../../gate/schemas/motion.ts";
import { parseWith } from "../../core/records/schemas/parse.ts";
import { draftStarterUpgrade } from "../../services/policy/draft-starter-upgrade.ts";
import { describeMotion } from "../motions/describe.ts";
import { withSigningSession, type SigningOptions, withSigningOptions } from "../motions/signing-session.ts";
import { targetOf, type TargetOptions, withTargetOptions } from "../motions/target.ts";
import { print, printJson } from "../output.ts";

interface Options extends SigningOptions, TargetOptions {
  title?: string;
  reason?: string;
  starter?: true;
  policy?: string;
  patch?: string;
  revoke?: true;
  erase?: string;
}

export function register(program: Command): void {
  const command = program
    .command("propose")
    .description("propose an amendment, a revocation or an erasure, with a key file")
    .option("--title <text>", "one line that says what it does; required, except with --starter")
    .option("--reason <text>", "why it should be ratified")
    .option("--policy <file>", "amend the policy to read as this file")
    .option("--patch <file>", "amend the policy by this merge patch, in YAML or JSON")
    .option("--starter", "amend the earlier starter policy's parts to today's, and keep your own changes")
    .option("--erase <trajectory>", "erase a trajectory's content")
    .option("--revoke", "revoke what one of the following names")
    .option("--rule <id>", "a rule");
  withSigningOptions(withTargetOptions(command)).action(propose);
}

function propose(options: Options): Promise<void> {
  const { policy, patch, starter, erase, revoke, title, reason } = options;
  const namesTarget = [options.rule, options.agent, options.trajectory, options.grant, options.all].some(
    (one) => one !== undefined,
  );
  if (
    [policy, patch, starter, erase, revoke].filter((one) => one !== undefined).length !== 1 ||
    namesTarget !== (revoke === true)
  ) {
    throw new HoldfastError(
      "invalid",
      "Give one of --policy, --patch, --starter, --erase, or --revoke with its target.",
    );
  }
  if (title === undefined && !starter) throw new HoldfastError("invalid", "Say what the motion does with --title.");
  return withSigningSession(options, async (session) => {
    const draft = starter
      ? starterDraft(session.policy, reason)
      : { ...(await bodyOf(options, session.policy)), reason: reason ?? "" };
    const request = parseWith(motionRequestSchema, { ...draft, ...(title !== undefined && { title }) });
    const motion = await session.propose(request);
    if (options.json) return printJson(motion);
    print(describeMotion(session, await session.read(motion.id)));
    print(`Authorities vote with: holdfast vote ${motion.id} approve --key FILE`);
  });
}

/** The proposer's reason goes before the draft's, which says what was left alone. */
function starterDraft(current: Policy, given: string | undefined): object {
  const draft = draftStarterUpgrade(current);
  if (!draft) throw new HoldfastError("invalid", "The policy has no rule of the earlier starter left to replace.");
  const { patch, title, reason } = draft;
  return { kind: "amendment", patch, title, reason: given ? `${given}\n${reason}` : reason };
}

async function bodyOf(options: Options, current: Policy): Promise<object> {
  if (options.erase !== undefined) return { kind: "erasure", trajectory: options.erase };
  if (options.revoke) return { kind: "revocation", target: targetOf(options) };
  const file = (options.policy ?? options.patch)!;
  const text = await readTextFile(file);
  if (options.patch !== undefined) {
    const { value, problems } = parseYamlWithPlaces(text);
    if (problems[0]) throw new HoldfastError("invalid", describePlaced(file, problems[0]));
    return { kind: "amendment", patch: value };
  }
  const patch = mergePatchBetween(current, parsePolicyText(text, { file, needsAuthorities: true, amends: current }));
  if (Object.keys(patch).length === 0)
    throw new HoldfastError("invalid", `${file} reads the same as the policy in force.`);
  return { kind: "amendment", patch };
}
