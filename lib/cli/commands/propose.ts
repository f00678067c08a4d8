import type { Command } from "commander";
import { readTextFile } from "../../importers/text.ts";
import { parsePolicyText } from "../../authoring/yaml/load.ts";
import { describePlaced, parseYamlWithPlaces } from "../../authoring/yaml/places.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { mergePatchBetween } from "../../core/records/merge-patch.ts";
import type { Policy } from "../../core/records/policy.ts";
import { motionRequestSchema } from "../../gate/schemas/motion.ts";
import { parseWith } from "../../core/records/schemas/parse.ts";
import { describeMotion } from "../motions/describe.ts";
import { withSigningSession, type SigningOptions, withSigningOptions } from "../motions/signing-session.ts";
import { targetOf, type TargetOptions, withTargetOptions } from "../motions/target.ts";
import { print, printJson } from "../output.ts";

interface Options extends SigningOptions, TargetOptions {
  title: string;
  reason: string;
  policy?: string;
  patch?: string;
  revoke?: true;
  erase?: string;
}

export function register(program: Command): void {
  const command = program
    .command("propose")
    .description("propose an amendment, a revocation or an erasure, with a key file")
    .requiredOption("--title <text>", "one line that says what it does")
    .option("--reason <text>", "why it should be ratified", "")
    .option("--policy <file>", "amend the policy to read as this file")
    .option("--patch <file>", "amend the policy by this merge patch, in YAML or JSON")
    .option("--erase <trajectory>", "erase a trajectory's content")
    .option("--revoke", "revoke what one of the following names")
    .option("--rule <id>", "a rule");
  withSigningOptions(withTargetOptions(command)).action(propose);
}

function propose(options: Options): Promise<void> {
  const { policy, patch, erase, revoke, title, reason } = options;
  const namesTarget = [options.rule, options.agent, options.trajectory, options.grant, options.all].some(
    (one) => one !== undefined,
  );
  if (
    [policy, patch, erase, revoke].filter((one) => one !== undefined).length !== 1 ||
    namesTarget !== (revoke === true)
  ) {
    throw new HoldfastError("invalid", "Give one of --policy, --patch, --erase, or --revoke with its target.");
  }
  return withSigningSession(options, async (session) => {
    const request = parseWith(motionRequestSchema, { ...(await bodyOf(options, session.policy)), title, reason });
    const motion = await session.propose(request);
    if (options.json) return printJson(motion);
    print(describeMotion(session, await session.read(motion.id)));
    print(`Authorities vote with: holdfast vote ${motion.id} approve --key FILE`);
  });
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
