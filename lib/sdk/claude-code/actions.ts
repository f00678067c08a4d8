import { isAbsolute } from "node:path";
import { HoldfastError } from "../../core/records/errors.ts";
import { isJsonObject, type JsonObject } from "../../core/records/json.ts";
import type { Action } from "../../core/records/step.ts";
import { subagentName } from "../hooks/subagents.ts";
import type { Workspace } from "../local/workspace.ts";
import { readToolResult } from "../outcome.ts";
import { textAt, type ToolEvent } from "../hooks/input.ts";

/** A tool call as a step's action. */
export function actionOf({ tool, input, cwd }: ToolEvent, workspace: Workspace, rootAgent: string): Action {
  const located = (name: string, fallback?: string): string => workspace.locate(textAt(input, name, fallback), cwd);
  const shell = (command: string): Action => ({
    type: "shell",
    command,
    cwd: workspace.locate(cwd),
    workspace: workspace.field,
  });
  switch (tool) {
    case "Bash":
      return shell(textAt(input, "command"));
    case "PowerShell":
      // The gate reads only Bash. Spelled like this, it is inline code, and goes to a person.
      return shell(`pwsh -Command '${textAt(input, "command").replaceAll("'", `'\\''`)}'`);
    case "Read":
      return { type: "file.read", path: located("file_path") };
    case "Grep":
      return { type: "file.read", path: located("path", ".") };
    case "Glob":
      return { type: "file.read", path: workspace.locate(globFolder(input), cwd) };
    case "Write":
      return { type: "file.write", path: located("file_path"), content: textAt(input, "content") };
    case "Edit":
    case "MultiEdit":
      return { type: "file.write", path: located("file_path"), content: newText(input) };
    case "NotebookEdit":
      return { type: "file.write", path: located("notebook_path"), content: textAt(input, "new_source", "") };
    case "WebFetch":
      return { type: "http", method: "GET", url: textAt(input, "url") };
    case "Agent":
    case "Task": {
      const to = subagentName(rootAgent, textAt(input, "subagent_type", ""));
      return { type: "delegate", to, content: textAt(input, "prompt") };
    }
    default:
      if (tool === "Monitor" && input.command !== undefined) return shell(textAt(input, "command"));
      return { type: "tool", name: tool, args: input, workspace: workspace.field };
  }
}

function newText(input: JsonObject): string {
  const edits = Array.isArray(input.edits) ? input.edits : [input];
  return edits.map((edit) => textAt(isJsonObject(edit) ? edit : {}, "new_string")).join("\n");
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
