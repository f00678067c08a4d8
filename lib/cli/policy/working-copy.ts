import { readFileSync, statSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { InvalidArgumentError, Option } from "commander";
import { describeUndone } from "../../authoring/describe-undone.ts";
import { policyDigest } from "../../authoring/edits.ts";
import { parsePolicyText } from "../../authoring/yaml/load.ts";
import { type Mark, markIn, markLine, markLinesIn } from "../../authoring/yaml/mark.ts";
import { parseYamlWithPlaces } from "../../authoring/yaml/places.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { defined, type JsonObject } from "../../core/records/json.ts";
import { mergePatchBetween } from "../../core/records/merge-patch.ts";
import type { Policy } from "../../core/records/policy.ts";
import { readTextFile } from "../../importers/text.ts";
import { realPath } from "../../sdk/local/workspace.ts";
import { type Comparison, MOST_LINEAGE } from "../../services/policy/compare-copy.ts";
import { git } from "../connect/out-of-git.ts";
import type { MotionClient } from "../motions/motion-client.ts";
import { oneLine, shellWord, warn } from "../output.ts";

const MOST_COMMITS = 30;

/** A policy's file, and how it stands to a ledger. */
export interface WorkingCopy {
  file: string;
  text: string;
  policy: Policy;
  mark?: Mark;
  /** From the policy in force to this one. */
  patch: JsonObject;
  comparison: Comparison;
}

export function baseOption(): Option {
  return new Option("--base <version>", "the policy version that the file was edited from").argParser((text) => {
    if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("A version is a number from 1 up.");
    return Number(text);
  });
}

/** The digests of what git shows the file to have held. Whoever edits it now has seen those versions. */
function heldInGit(path: string, mark: Mark | undefined): string[] {
  const file = realPath(path);
  const log = ["--literal-pathspecs", "log", "--first-parent", `-${MOST_COMMITS}`, "--format=%H", "--", basename(file)];
  const held: string[] = [];
  for (const commit of git(file, ...log)?.match(/^[0-9a-f]+$/gm) ?? []) {
    const text = git(file, "show", `${commit}:./${basename(file)}`) ?? "";
    try {
      // An older copy was saved over a newer one.
      if ((markIn(text, file)?.version ?? 0) > (mark?.version ?? 0)) break;
      held.push(policyDigest(parseYamlWithPlaces(text).value));
    } catch {
      // A commit that held no policy shows nothing.
    }
  }
  return held;
}

function assertOfLedger({ ledger, version }: MotionClient, file: string, mark: Mark): void {
  const remedy = `To use it here all the same, add --base ${version}.`;
  if (mark.ledger !== ledger) {
    throw new HoldfastError(
      "conflict",
      `${file} is a copy from the ledger ${mark.ledger}, and this is ${ledger}. ${remedy}`,
    );
  }
  if (mark.version > version) {
    const problem = `${file} is a copy of version ${mark.version}, but this ledger has only reached version ${version}.`;
    throw new HoldfastError("conflict", `${problem} It may have been restored from a backup. ${remedy}`);
  }
}

export async function readWorkingCopy(
  client: MotionClient,
  file: string,
  { base }: { base?: number },
): Promise<WorkingCopy> {
  const text = await readTextFile(file);
  const policy = parsePolicyText(text, { file, needsAuthorities: true, amends: client.policy });
  const mark = markIn(text, file);
  if (mark && base === undefined) assertOfLedger(client, file, mark);
  const patch = mergePatchBetween(client.policy, policy);
  const proposed = mark?.ledger === client.ledger ? mark.proposed?.slice(-MOST_LINEAGE) : undefined;
  const asked = defined({ version: client.version, patch, base: base ?? mark?.version, proposed });
  let comparison = await client.compare(asked);
  const held = comparison.undone.length > 0 ? heldInGit(file, mark) : [];
  if (held.length > 0) comparison = await client.compare({ ...asked, held });
  return { file, text, policy, mark, patch, comparison };
}

/** How to say that a difference from the policy in force is meant. */
function overrideAdvice({ ledger, version }: MotionClient, { mark }: WorkingCopy): string {
  const inFile = mark
    ? `change its version comment to "version ${version}"`
    : `start the file with "${markLine({ ledger, version })}"`;
  return `propose it with --base ${version}, or ${inFile}`;
}

export function assertNotBehind(client: MotionClient, copy: WorkingCopy): void {
  const { file, comparison } = copy;
  if (comparison.undone.length === 0) return;
  warn(`${oneLine(file)} lacks these ratified changes, and would undo them:`);
  for (const sentence of describeUndone(comparison.undone)) warn(`  ${oneLine(sentence)}`);
  throw new HoldfastError(
    "conflict",
    `${file} is behind the ledger, so nothing was proposed. To catch up and keep your edits, run: holdfast policy pull ${shellWord(file)} ` +
      `(with the same key or token). If you mean to undo them, ${overrideAdvice(client, copy)}.`,
  );
}

/**
 * Names the motions in the file's comment, so that the file can later take back what they did. A file that is committed
 * is left alone, since git shows the same. Says whether it wrote.
 */
export function noteProposals(
  { ledger, version }: MotionClient,
  { file, text, mark }: WorkingCopy,
  motions: string[],
): boolean {
  const [line] = markLinesIn(text);
  if (mark?.ledger !== ledger || line === undefined) return false;
  const earlier = mark.version === version ? (mark.proposed ?? []) : [];
  const noted = markLine({ ledger, version, proposed: [...new Set([...earlier, ...motions])].slice(-MOST_LINEAGE) });
  try {
    const path = realPath(file);
    if (
      !statSync(path).isFile() ||
      git(path, "--literal-pathspecs", "status", "--porcelain", "--ignored", "--", basename(path)) === ""
    )
      return false;
    // Byte for byte, so that its encoding and line ends stay.
    const bytes = readFileSync(path, "latin1");
    if (noted === line || !bytes.includes(line)) return false;
    writeFileSync(path, bytes.replace(line, noted), "latin1");
    return true;
  } catch {
    // The motion stands. Without the note, only taking it back needs --base.
    return false;
  }
}
