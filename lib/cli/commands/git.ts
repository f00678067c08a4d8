import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import type { Command } from "commander";
import { sha256Hex } from "../../core/crypto/hash.ts";
import type { Decision } from "../../core/records/decision.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { guardPush } from "../../sdk/git/pre-receive.ts";
import { plannedUpdates, pushLocation, pushWithReceipts } from "../../sdk/git/push.ts";
import { git, repositoryName } from "../../sdk/git/updates.ts";
import type { Grant } from "../../sdk/grant.ts";
import { configFolder, findCredentials } from "../../sdk/local/credentials.ts";
import { denialText, linkOf } from "../../sdk/local/denial.ts";
import { originAt } from "../../sdk/local/origin.ts";
import { Refusal } from "../../sdk/refusal.ts";
import {
  clientFor,
  type ConnectionOptions,
  replaceFile,
  resumeFromFile,
  saveCredentials,
  shellCommand,
  withConnectionOptions,
} from "../adapters.ts";
import { complain } from "../failure.ts";
import { print, warn } from "../output.ts";

interface Options extends ConnectionOptions {
  repository?: string;
  handoff?: string;
  wait?: string;
}

const MARK = "# Written by holdfast git install.";

export function register(program: Command): void {
  const parent = program.command("git").description("admit a git push only with a receipt from the gate");
  const command = (usage: string, description: string): Command =>
    withConnectionOptions(parent.command(usage).description(description)).option(
      "--repository <name>",
      "the repository's name in receipts (default: the last part of its path, without .git)",
    );
  command("install <dir>", "put the guard in the repository that receives pushes").action(install);
  command("pre-receive", "the guard itself, for a pre-receive hook").action(preReceive);
  command("push <remote> [refspec...]", "ask the gate, and push with its receipts")
    .option("--handoff <file>", "act under this grant from the SDK, rather than open a task")
    .option("--wait <duration>", "how long to wait for a person if the push escalates, such as 10m")
    .action(push);
}

function install(folder: string, options: Options): void {
  const credentials = findCredentials(options);
  // Refuses a malformed address or token now, rather than at the first push.
  clientFor(credentials);
  const gitFolder = git(["rev-parse", "--absolute-git-dir"], folder);
  const hook = resolve(gitFolder, git(["rev-parse", "--git-path", "hooks/pre-receive"], gitFolder));
  const repository = options.repository ?? repositoryName(gitFolder);
  const connection = join(configFolder(), "repositories", `${sha256Hex(gitFolder).slice(0, 16)}.json`);
  const line = shellCommand(["git", "pre-receive", "--connection", connection, "--repository", repository]);
  const isShared = hook !== join(gitFolder, "hooks", "pre-receive");
  if (isShared || (existsSync(hook) && !readFileSync(hook, "utf8").includes(MARK))) {
    const why = isShared ? "may serve other repositories too" : "exists already";
    throw new HoldfastError("conflict", `${hook} ${why}. Call holdfast git pre-receive from it, with its input.`);
  }
  saveCredentials(connection, credentials);
  git(["config", "receive.advertisePushOptions", "true"], gitFolder);
  replaceFile(hook, `#!/bin/sh\n${MARK}\nexec ${line}\n`, 0o755);
  print(
    `Each push to ${repository} now needs a receipt from ${credentials.url}.\nHook:  ${hook}\nToken: ${connection}`,
  );
}

async function preReceive(options: Options): Promise<void> {
  const holdfast = clientFor(findCredentials(options), "15s");
  const repository = options.repository ?? repositoryName(git(["rev-parse", "--absolute-git-dir"]));
  const refusal = await guardPush(holdfast, { repository, input: await text(process.stdin), environment: process.env });
  if (refusal === undefined) return;
  complain(`push refused: ${refusal}`);
  process.exitCode = 1;
}

async function push(remote: string, refspecs: string[], options: Options): Promise<void> {
  const credentials = findCredentials(options);
  const holdfast = clientFor(credentials);
  const repository = options.repository ?? repositoryName(pushLocation(remote));
  const updates = plannedUpdates(remote, refspecs);
  if (updates.length === 0) return print("Everything is up to date.");
  const site = credentials.url.replace(/\/+$/, "");
  const onEscalation = (decision: Decision): void =>
    warn(`${decision.reason}\nA person can approve it at ${linkOf(decision, site)}`);
  let opened: Grant | undefined;
  try {
    const task = { goal: `Push to ${repository}.`, ...originAt(process.cwd(), "holdfast git push") };
    const grant =
      options.handoff === undefined
        ? (opened = await holdfast.openTask(task))
        : await resumeFromFile(holdfast, options.handoff);
    const isTaken = await pushWithReceipts(
      grant,
      { remote, repository, updates },
      { wait: options.wait, onEscalation },
    );
    process.exitCode = isTaken ? 0 : 1;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const unapproved = "Nothing was pushed. An approval holds for one task, so keep this one open with --wait 10m.";
    warn(
      error.decision.motion === undefined || "closed" in error.decision ? denialText(error.decision, site) : unapproved,
    );
    process.exitCode = 1;
  } finally {
    await opened?.end().catch(() => undefined);
  }
}
