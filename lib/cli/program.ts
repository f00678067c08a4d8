import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { packageRoot } from "../ledger/package-root.ts";
import { complain } from "./failure.ts";

interface CommandModule {
  register(program: Command): void;
}

/**
 * One line for each command, in the order that `--help` lists them: `name: () => import("./commands/name.ts"),`.
 * A command's module loads whatever is heavy with `await import()` inside its action.
 */
const COMMANDS: Record<string, () => Promise<CommandModule>> = {
  // Setting up and serving
  init: () => import("./commands/init.ts"),
  serve: () => import("./commands/serve.ts"),
  invite: () => import("./commands/invite.ts"),
  demo: () => import("./commands/demo.ts"),
  keygen: () => import("./commands/keygen.ts"),
  passphrase: () => import("./commands/passphrase.ts"),

  // Motions
  policy: () => import("./commands/policy.ts"),
  propose: () => import("./commands/propose.ts"),
  vote: () => import("./commands/vote.ts"),
  requests: () => import("./commands/requests.ts"),
  stop: () => import("./commands/stop.ts"),
  recover: () => import("./commands/recover.ts"),
  retention: () => import("./commands/retention.ts"),
  hold: () => import("./commands/hold.ts"),

  // Traces and scenarios
  import: () => import("./commands/import.ts"),
  replay: () => import("./commands/replay.ts"),
  check: () => import("./commands/check.ts"),
  handoff: () => import("./commands/handoff.ts"),
  compile: () => import("./commands/compile.ts"),

  // Evidence
  export: () => import("./commands/export.ts"),
  verify: () => import("./commands/verify.ts"),
  verifier: () => import("./commands/verifier.ts"),
  csv: () => import("./commands/csv.ts"),

  // A person's data
  subject: () => import("./commands/subject.ts"),
  receipt: () => import("./commands/receipt.ts"),

  // Adapters
  schema: () => import("./commands/schema.ts"),
  login: () => import("./commands/login.ts"),
  enrol: () => import("./commands/enrol.ts"),
  logout: () => import("./commands/logout.ts"),
  rotate: () => import("./commands/rotate.ts"),
  connect: () => import("./commands/connect.ts"),
  exec: () => import("./commands/exec.ts"),
  changes: () => import("./commands/changes.ts"),
  doctor: () => import("./commands/doctor.ts"),
  hook: () => import("./commands/hook.ts"),
  mcp: () => import("./commands/mcp.ts"),
  git: () => import("./commands/git.ts"),

  // Operations
  backup: () => import("./commands/backup.ts"),
  restore: () => import("./commands/restore.ts"),
  move: () => import("./commands/move.ts"),
  rebuild: () => import("./commands/rebuild.ts"),
  witness: () => import("./commands/witness.ts"),
};

/** Loads only the command that was named, or all of them for help and suggestions. */
export async function createProgram(name: string | undefined): Promise<Command> {
  const manifest = JSON.parse(readFileSync(join(packageRoot(), "package.json"), "utf8")) as Record<string, string>;
  const program = new Command("holdfast")
    .description(manifest.description ?? "")
    .version(manifest.version ?? "")
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: (text) => complain(text.replace(/^error: /, "")) });
  const named = Object.entries(COMMANDS).filter(([key]) => key === name);
  const modules = await Promise.all((named.length > 0 ? named : Object.entries(COMMANDS)).map(([, load]) => load()));
  for (const command of modules) command.register(program);
  return program;
}
