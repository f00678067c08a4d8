import { readFileSync } from "node:fs";
import type { Command } from "commander";
import { HoldfastError } from "../../core/records/errors.ts";
import { type Change, type Entry, fileAt, statOf, toText } from "../../sdk/confine/changes/disk.ts";
import { Run } from "../../sdk/confine/runs.ts";
import { dropRun, settleWaiting } from "../../sdk/confine/waiting.ts";
import { localConnection } from "../../sdk/local/connection.ts";
import { findCredentials } from "../../sdk/local/credentials.ts";
import { linkOf } from "../../sdk/local/denial.ts";
import { projectAround, Workspace } from "../../sdk/local/workspace.ts";
import { type ConnectionOptions, withConnectionOptions } from "../adapters.ts";
import { oneLine, print } from "../output.ts";

interface Options extends ConnectionOptions {
  workspace?: string;
  diff?: string;
  discard?: string;
}

const MOST_BYTES_SHOWN = 500_000;

export function register(program: Command): void {
  const command = program
    .command("changes")
    .description("apply confined commands' changes that have been approved, and list those that still wait")
    .option("--diff <motion>", "show the changes that wait for this motion")
    .option("--discard <motion>", "throw those changes away")
    .option("--workspace <dir>", "the project (default: the repository around this folder, or this folder)");
  withConnectionOptions(command).action(changes);
}

async function changes(options: Options): Promise<void> {
  const workspace = new Workspace(options.workspace ?? projectAround(process.cwd()));
  function waitingFor(motion: string): Run {
    const run = Run.list(workspace).find(({ state }) => state.stage === "waiting" && state.motion === motion);
    if (run) return run;
    throw new HoldfastError("not_found", `No changes of this project wait for ${motion}.`);
  }
  if (options.diff !== undefined) return showDiff(waitingFor(options.diff));
  const connection = localConnection({ ...findCredentials(options), milliseconds: 120_000 });
  if (options.discard !== undefined) {
    await dropRun(waitingFor(options.discard), connection);
    return print("The changes were thrown away.");
  }
  for (const notice of await settleWaiting({ workspace, connection })) print(notice);
  const waiting = Run.list(workspace).filter(({ state }) => state.stage === "waiting");
  for (const { state } of waiting) {
    const where =
      state.url === connection.url
        ? `waits for a person at ${linkOf(state, state.url)}`
        : `was put to the gate at ${state.url}. To ask there, add --url ${state.url}`;
    print(`${state.motion} ${where}\n  ${state.summary}`);
  }
  if (waiting.length === 0) print("No changes wait for a person.");
}

/** Undefined for what is not worth printing. */
function textOf(file: Buffer, entry: Entry | undefined): string | undefined {
  const stat = entry && statOf(file);
  if (!stat) return "";
  const bytes = stat.isFile() && stat.size <= MOST_BYTES_SHOWN ? readFileSync(file) : undefined;
  return bytes?.includes(0) === false ? bytes.toString() : undefined;
}

function headingOf({ path, before, after }: Change): string {
  const verb = !before ? "created" : !after ? "deleted" : "changed";
  const target = after?.kind === "link" ? `, a link to ${toText(after.content!)}` : "";
  const mode = before && after && before.mode !== after.mode ? `, mode ${after.mode.toString(8)}` : "";
  return oneLine(`${verb} ${toText(path)}${target}${mode}`);
}

async function showDiff(run: Run): Promise<void> {
  const { structuredPatch } = await import("diff");
  for (const change of run.readChanges().changes) {
    const { layer, path, before, after } = change;
    const { folder, upper } = run.state.layers[layer]!;
    print(headingOf(change));
    if ((after ?? before)?.kind !== "file") continue;
    const [old, now] = [textOf(fileAt(folder, path), before), textOf(fileAt(upper, path), after)];
    const isText = old !== undefined && now !== undefined;
    const patch = isText ? structuredPatch("", "", old, now, "", "", { timeout: 2000 }) : undefined;
    if (!patch) print("  (binary, or too large to show)");
    for (const { oldStart, newStart, lines } of patch?.hunks ?? [])
      print([`@@ -${oldStart} +${newStart} @@`, ...lines].join("\n"));
  }
}
