import { readFileSync, statSync } from "node:fs";
import { isAbsolute } from "node:path";
import { HoldfastError } from "../../core/records/errors.ts";
import { isJsonObject, type JsonObject } from "../../core/records/json.ts";
import type { Action } from "../../core/records/step.ts";
import { textAt, type ToolEvent } from "../hooks/input.ts";
import { quoteForShell } from "../hooks/shell-words.ts";
import { subagentName } from "../hooks/subagents.ts";
import { type CommandMode, describeCommand, lookAtPaths, type Planner } from "../local/on-disk.ts";
import { describeToolCall } from "../local/tool-call.ts";
import type { Workspace } from "../local/workspace.ts";
import { readToolResult } from "../outcome.ts";

/** No model quotes more than this in an edit. */
const LARGEST_EDITED = 1_000_000;

export interface Reading {
  workspace: Workspace;
  plan: Planner;
  rootAgent: string;
  /** For a command that the client hands to its shell. */
  mode: CommandMode;
}

/** The command that this call hands to the client's shell, if it hands it one. */
export function shellCommandOf({ tool, input }: ToolEvent): string | undefined {
  return tool === "Bash" || (tool === "Monitor" && input.command !== undefined) ? textAt(input, "command") : undefined;
}

/** A tool call as a step's action. */
export async function actionOf(event: ToolEvent, reading: Reading): Promise<Action> {
  const { tool, input, cwd } = event;
  const { workspace, rootAgent, mode } = reading;
  const command = shellCommandOf(event);
  if (command !== undefined) return describeCommand({ command, cwd, mode }, reading);

  const likeCommand = (line: string): Promise<Action> => describeCommand({ command: line, cwd, mode: "text" }, reading);
  const read = (path: string): Action => ({
    type: "file.read",
    path: workspace.locate(path, cwd),
    ...workspace.folders,
  });
  function write(name: string, content: string): Action {
    const path = workspace.locate(textAt(input, name), cwd);
    const empties = content.trim() === "" && leavesNothing(event, workspace.absolute(path));
    return {
      type: "file.write",
      path,
      content,
      ...(empties && { empties }),
      ...lookAtPaths({ write: [path] }, workspace),
    };
  }
  switch (tool) {
    case "PowerShell":
      // The gate reads only Bash. Spelled like this, it is inline code, and goes to a person.
      return likeCommand(`pwsh -Command ${quoteForShell(textAt(input, "command"))}`);
    case "Read":
      return read(textAt(input, "file_path"));
    case "Grep":
      return read(textAt(input, "path", "."));
    case "Glob":
      return read(globFolder(input));
    case "Write":
      return write("file_path", textAt(input, "content"));
    case "Edit":
    case "MultiEdit":
      return write("file_path", newText(input));
    case "NotebookEdit":
      return write("notebook_path", textAt(input, "new_source", ""));
    case "WebFetch":
      return { type: "http", method: "GET", url: textAt(input, "url") };
    case "Agent":
    case "Task": {
      const to = subagentName(rootAgent, textAt(input, "subagent_type", ""));
      return { type: "delegate", to, content: textAt(input, "prompt") };
    }
    case "Monitor":
      // A WebSocket begins as this request.
      if (isJsonObject(input.ws))
        return { type: "http", method: "GET", url: textAt(input.ws, "url").replace(/^ws/i, "http") };
      break;
    case "ExitWorktree":
      // Without the flag, the tool itself refuses to lose work.
      if (input.action === "remove" && input.discard_changes) return likeCommand("git worktree remove --force .");
  }
  // An MCP server stays in the folder where it was started.
  return describeToolCall({ name: tool, args: input, cwd: tool.startsWith("mcp__") ? undefined : cwd }, reading);
}

function editsOf(input: JsonObject): JsonObject[] {
  return (Array.isArray(input.edits) ? input.edits : [input]).map((edit) => (isJsonObject(edit) ? edit : {}));
}

function newText(input: JsonObject): string {
  return editsOf(input)
    .map((edit) => textAt(edit, "new_string"))
    .join("\n");
}

/** Would a call that adds no text take away all that the file has? */
function leavesNothing({ tool, input }: ToolEvent, file: string): boolean {
  const found = statSync(file, { throwIfNoEntry: false });
  if (!found?.isFile() || found.size === 0) return false;
  if (tool === "Write") return true;
  if (found.size > LARGEST_EDITED) return false;
  let left = readFileSync(file, "utf8").replaceAll("\r\n", "\n");
  for (const edit of editsOf(input)) left = left.replaceAll(textAt(edit, "old_string", ""), "");
  return left.trim() === "";
}

/** The folder that a Glob call searches: its `path`, and then its pattern up to the first wildcard. */
function globFolder(input: JsonObject): string {
  const pattern = textAt(input, "pattern");
  const fixed = /^(?:[^*?[{(]*[/\\])?/.exec(pattern)![0];
  if (/(?:^|[/\\{,])\.\.(?:$|[/\\},])|[{,][/~]/.test(pattern.slice(fixed.length))) {
    throw new HoldfastError("invalid", "The pattern may leave its folder after a wildcard. Name the folder as path.");
  }
  return isAbsolute(fixed) || fixed.startsWith("~") ? fixed : `${textAt(input, "path", "") || "."}/${fixed}`;
}

/** The text that a tool showed the model. */
export function responseText({ tool, response }: ToolEvent): string | undefined {
  if (isJsonObject(response)) {
    // An edit echoes its whole file, which the gate has no use for.
    if (/^(?:Write|(?:Multi|Notebook)?Edit)$/.test(tool)) return undefined;
    if (tool === "Read" && response.type !== "text" && isJsonObject(response.file) && response.file.base64) return "";
    if (tool === "Read" && isJsonObject(response.file) && typeof response.file.content === "string") {
      return response.file.content;
    }
  }
  return readToolResult(response).content;
}
