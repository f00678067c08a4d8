import { basename } from "node:path";
import { type Command, Option } from "commander";
import type { Grant } from "../../sdk/grant.ts";
import { chosenWait, DEFAULT_WAIT } from "../../sdk/hooks/timeouts.ts";
import { localConnection } from "../../sdk/local/connection.ts";
import { findCredentials } from "../../sdk/local/credentials.ts";
import { originAt } from "../../sdk/local/origin.ts";
import { subjectTerms } from "../../sdk/local/subject.ts";
import { Workspace } from "../../sdk/local/workspace.ts";
import { runProxy } from "../../sdk/mcp/proxy.ts";
import { ToolGate } from "../../sdk/mcp/tool-gate.ts";
import { SHORT_WAIT } from "../../sdk/mcp/waiting.ts";
import { clientFor, type ConnectionOptions, resumeFromFile, withConnectionOptions } from "../adapters.ts";

interface Options extends ConnectionOptions {
  workspace: string;
  handoff?: string;
  subject?: string;
  wait?: string;
}

export function register(program: Command): void {
  const command = program
    .command("mcp")
    .description("stand before a stdio MCP server, and gate its tool calls")
    .usage("[options] -- COMMAND...")
    .argument("<command...>", "the server's command line")
    .option("--workspace <dir>", "the folder that paths are relative to", ".")
    .option("--handoff <file>", "act under this grant from the SDK, rather than open a task")
    .addOption(
      new Option("--subject <reference>", "the person that the task concerns (default: $HOLDFAST_SUBJECT)").conflicts(
        "handoff",
      ),
    )
    .option(
      "--wait <duration>",
      `wait this long for a person (default: ${SHORT_WAIT}, or ${DEFAULT_WAIT} under Claude Code)`,
    )
    .passThroughOptions();
  withConnectionOptions(command).action(mcp);
}

async function mcp(command: string[], options: Options): Promise<void> {
  // A wait that cannot be read is refused at the start, and not at each call.
  chosenWait(options.wait ?? SHORT_WAIT);
  const credentials = findCredentials(options);
  // Well inside the minute that MCP clients commonly wait, so that the model gets the reason.
  const holdfast = clientFor(credentials, "15s");
  const workspace = new Workspace(options.workspace);
  const given = options.handoff === undefined ? undefined : await resumeFromFile(holdfast, options.handoff);
  // The server's arguments stay out of the goal, since they often hold a key.
  const goal = `Tool calls to an MCP server (${basename(command[0]!)}) in ${basename(workspace.root)}.`;
  const about = subjectTerms(options.subject);
  let opened: Grant | undefined;
  const open = async (): Promise<Grant> =>
    given ?? (opened = await holdfast.openTask({ goal, ...originAt(workspace.root, "MCP proxy"), ...about }));
  const connection = localConnection({ ...credentials, milliseconds: 15_000 });
  const gate = new ToolGate(workspace, connection, open);
  process.exitCode = await runProxy(command, { gate, wait: options.wait, url: connection.url });
  // A trajectory that was handed over is not this proxy's to end.
  await opened?.end().catch(() => undefined);
}
