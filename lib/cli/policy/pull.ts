import { renameSync, statSync, writeFileSync } from "node:fs";
import { describeUndone } from "../../authoring/describe-undone.ts";
import { withMark } from "../../authoring/yaml/mark.ts";
import { rewritePolicyText } from "../../authoring/yaml/rewrite.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { defined } from "../../core/records/json.ts";
import { applyMergePatch } from "../../core/records/merge-patch.ts";
import type { Policy } from "../../core/records/policy.ts";
import { realPath } from "../../sdk/local/workspace.ts";
import type { MotionClient } from "../motions/motion-client.ts";
import { oneLine, print, printJson, warn } from "../output.ts";
import { readWorkingCopy, type WorkingCopy } from "./working-copy.ts";

function refuse(copy: WorkingCopy, { cause, lines }: { cause: string; lines: string[] }): never {
  for (const line of lines) warn(`  ${oneLine(line)}`);
  const advice = "Copy those parts from holdfast policy show, and pull again";
  throw new HoldfastError("conflict", `${copy.file} was left as it is: ${cause}. ${advice}.`);
}

function caughtUpText(client: MotionClient, copy: WorkingCopy): string {
  const { file, text, policy: before, mark, comparison } = copy;
  const { undone, catchUp } = comparison;
  const conflicts = undone.filter((one) => one.conflicts);
  if (conflicts.length > 0) {
    refuse(copy, { cause: "it changes the parts above in another way", lines: describeUndone(conflicts) });
  }
  const after = applyMergePatch(before, catchUp) as Policy;
  // JSON has no comments.
  if (/\.json$/i.test(file)) return undone.length > 0 ? `${JSON.stringify(after, null, 2)}\n` : text;
  const rewritten = undone.length > 0 ? rewritePolicyText(text, after) : text;
  if (rewritten === undefined) {
    refuse(copy, {
      cause: "the changes above could not be written into its YAML, as when they remove an anchor",
      lines: describeUndone(undone),
    });
  }
  const { ledger, version } = client;
  const marked = withMark(
    rewritten,
    defined({
      ledger,
      version,
      proposed: mark?.ledger === ledger && mark.version === version ? mark.proposed : undefined,
    }),
  );
  return text.includes("\r\n") ? marked.replace(/\r?\n/g, "\r\n") : marked;
}

/** Gives a file the ratified changes that it lacks, and keeps its own edits and comments. */
export async function pullInto(
  client: MotionClient,
  file: string,
  options: { base?: number; json?: boolean },
): Promise<void> {
  const copy = await readWorkingCopy(client, file, options);
  const text = caughtUpText(client, copy);
  if (text !== copy.text) {
    const path = realPath(file);
    // A crash leaves the old file or the new one.
    writeFileSync(`${path}.${process.pid}`, text, { mode: statSync(path).mode, flush: true });
    renameSync(`${path}.${process.pid}`, path);
  }
  const { undone } = copy.comparison;
  if (options.json) return printJson({ ledger: client.ledger, version: client.version, pulled: undone });
  print(`${oneLine(file)} is up to date with version ${client.version}.${undone.length > 0 ? " It gained:" : ""}`);
  for (const sentence of describeUndone(undone)) print(`  ${oneLine(sentence)}`);
}
