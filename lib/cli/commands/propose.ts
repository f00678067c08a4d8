import { type Command } from "commander";
import { readTextFile } from "../../importers/text.ts";
import { describePlaced, parseYamlWithPlaces } from "../../authoring/yaml/places.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { Policy } from "../../core/records/policy.ts";
import { motionRequestSchema } from "../../gate/schemas/motion.ts";
import { parseWith } from "../../core/records/schemas/parse.ts";
import { draftSchema } from "../../services/motions/preview-draft.ts";
import { draftStarterUpgrade } from "../../services/policy/draft-starter-upgrade.ts";
import { type ClientOptions, withClientOptions, withMotionClient } from "../motions/choose-client.ts";
import { describeMotion } from "../motions/describe.ts";
import type { MotionClient } from "../motions/motion-client.ts";
import { targetOf, type TargetOptions, withTargetOptions } from "../motions/target.ts";
import { oneLine, print, printJson } from "../output.ts";
import { markdownOf, reportOn } from "../policy/dry-run-report.ts";
import { assertNotBehind, baseOption, noteProposals, readWorkingCopy } from "../policy/working-copy.ts";
import { readSubject } from "../read-subject.ts";

interface Options extends ClientOptions, TargetOptions {
  title?: string;
  reason?: string;
  starter?: true;
  policy?: string;
  base?: number;
  patch?: string;
  dryRun?: true;
  revoke?: true;
  erase?: string;
  eraseSubject?: string;
  release?: string;
}

export function register(program: Command): void {
  const command = program
    .command("propose")
    .description(
      "propose an amendment, a revocation, an erasure or a hold's release, with a key file or an agent's token",
    )
    .option("--title <text>", "one line that says what it does; required, except with --starter or --dry-run")
    .option("--reason <text>", "why it should be ratified")
    .option("--policy <file>", "amend the policy to read as this file")
    .option("--patch <file>", "amend the policy by this merge patch, in YAML or JSON")
    .addOption(baseOption())
    .option("--dry-run", "print what it would mean and its impact, in Markdown, and propose nothing")
    .option("--starter", "amend the earlier starter policy's parts to today's, and keep your own changes")
    .option("--erase <trajectory>", "erase a trajectory's content")
    .option("--erase-subject <reference>", "erase all of a subject's trajectories; - reads it from standard input")
    .option("--release <hold>", "release a hold, such as h12")
    .option("--revoke", "revoke what one of the following names")
    .option("--rule <id>", "a rule");
  withClientOptions(withTargetOptions(command)).action(propose);
}

function propose(options: Options, command: Command): Promise<void> {
  const { policy, patch, starter, erase, eraseSubject, release, revoke, title, base, dryRun } = options;
  const namesTarget = [options.rule, options.agent, options.trajectory, options.grant, options.all].some(
    (one) => one !== undefined,
  );
  if (
    [policy, patch, starter, erase, eraseSubject, release, revoke].filter((one) => one !== undefined).length !== 1 ||
    namesTarget !== (revoke === true)
  ) {
    throw new HoldfastError(
      "invalid",
      "Give one of --policy, --patch, --starter, --erase, --erase-subject, --release, or --revoke with its target.",
    );
  }
  if (base !== undefined && policy === undefined && patch === undefined)
    throw new HoldfastError("invalid", "--base goes with --policy or --patch.");
  if (release !== undefined && dryRun) throw new HoldfastError("invalid", "--dry-run does not go with --release.");
  if (eraseSubject !== undefined && dryRun)
    throw new HoldfastError("invalid", "To see what --erase-subject would take, use holdfast subject.");
  if (title === undefined && !starter && !dryRun)
    throw new HoldfastError("invalid", "Say what the motion does with --title.");
  return withMotionClient(command, { onlyReads: dryRun === true }, async (client) => {
    if (policy !== undefined) return proposeFile(client, policy, options);
    const { body, words } = starter ? starterDraft(client.policy, options) : { body: await bodyOf(options), words: {} };
    if (dryRun) return printDryRun(client, body, options);
    const version = base === undefined ? {} : { version: base };
    await printMotion(client, await submit(client, { ...body, ...words, ...version }, options), options);
  });
}

async function proposeFile(client: MotionClient, file: string, options: Options): Promise<void> {
  const copy = await readWorkingCopy(client, file, options);
  assertNotBehind(client, copy);
  if (options.dryRun) return printDryRun(client, { kind: "amendment", patch: copy.patch }, options);
  const { version } = client;
  const { open, rest } = copy.comparison;
  const motions = [...open];
  if (Object.keys(rest).length > 0)
    motions.push(await submit(client, { kind: "amendment", patch: rest, version }, options));
  const latest = motions.at(-1);
  if (latest === undefined) {
    if (options.json) return printJson({ status: "unchanged", ledger: client.ledger, version });
    return print(`${oneLine(file)} reads the same as version ${version}, which is in force. Nothing was proposed.`);
  }
  const isNoted = noteProposals(client, copy, motions);
  await printMotion(client, latest, options);
  if (options.json) return;
  if (motions.length > 1) print(`The file's other additions are already open as ${motions.slice(0, -1).join(", ")}.`);
  if (isNoted) print(`The version comment in ${oneLine(file)} now names this motion.`);
}

async function submit(client: MotionClient, draft: object, { title, reason = "" }: Options): Promise<string> {
  const request = parseWith(motionRequestSchema, { reason, ...draft, ...(title !== undefined && { title }) });
  return (await client.propose(request)).id;
}

async function printMotion(client: MotionClient, id: string, { json }: Options): Promise<void> {
  const motion = await client.read(id);
  if (json) return printJson(motion);
  print(describeMotion(client, motion));
  print(`Authorities vote with: holdfast vote ${id} approve --key FILE`);
}

async function printDryRun(client: MotionClient, body: object, { json }: Options): Promise<void> {
  const report = await reportOn(client, parseWith(draftSchema, body));
  if (json) printJson(report);
  else print(markdownOf(report));
}

/** The proposer's reason goes before the draft's, which says what was left alone. */
function starterDraft(current: Policy, { reason: given }: Options): { body: object; words: object } {
  const draft = draftStarterUpgrade(current);
  if (!draft) throw new HoldfastError("invalid", "The policy has no rule of the earlier starter left to replace.");
  const { patch, title, reason } = draft;
  return { body: { kind: "amendment", patch }, words: { title, reason: given ? `${given}\n${reason}` : reason } };
}

async function bodyOf(options: Options): Promise<object> {
  if (options.erase !== undefined) return { kind: "erasure", trajectory: options.erase };
  if (options.release !== undefined) return { kind: "release", hold: options.release };
  if (options.eraseSubject !== undefined) return { kind: "erasure", subject: await readSubject(options.eraseSubject) };
  if (options.revoke) return { kind: "revocation", target: targetOf(options) };
  const file = options.patch!;
  const { value, problems } = parseYamlWithPlaces(await readTextFile(file));
  if (problems[0]) throw new HoldfastError("invalid", describePlaced(file, problems[0]));
  return { kind: "amendment", patch: value };
}
