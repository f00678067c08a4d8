import { isAbsolute, resolve } from "node:path";
import { HoldfastError } from "../../core/records/errors.ts";
import { isJsonObject } from "../../core/records/json.ts";
import type { Action } from "../../core/records/step.ts";
import { textAt, type ToolEvent } from "../hooks/input.ts";
import { subagentName } from "../hooks/subagents.ts";
import { describeCommand, type Planner } from "../local/on-disk.ts";
import { describeToolCall } from "../local/tool-call.ts";
import type { Workspace } from "../local/workspace.ts";
import { outcomeIn } from "../mcp/messages.ts";
import { type Outcome, readToolResult } from "../outcome.ts";

/** Codex runs the name of these tools' namespace into their own, as in `collaborationspawn_agent`. */
const AGENT_NAMESPACE = /^(?:multi_agent_v1|collaboration)(?=[a-z])/;

interface Setting {
  workspace: Workspace;
  plan: Planner;
  rootAgent: string;
  /** The call acts on another machine, so this one's disk says nothing about it. */
  isRemote: boolean;
}

/** The files that a message to a sub-agent has Codex load: images, and skills. */
export function attachmentsOf({ tool, input: { items } }: ToolEvent, workspace: Workspace): Action[] {
  if (!/^(?:spawn_agent|send_input)$/.test(tool.replace(AGENT_NAMESPACE, "")) || !Array.isArray(items)) return [];
  return items.filter(isJsonObject).flatMap(({ type, path }) => {
    if (typeof path !== "string" || type === "mention") return [];
    // A relative one leads from wherever Codex was started, which no event tells.
    if (!isAbsolute(path)) throw new HoldfastError("invalid", "Give the attached file's absolute path.");
    return [{ type: "file.read", path: workspace.locate(path), ...workspace.folders }];
  });
}

/** A tool call as a step's action. For a command, the event's `cwd` is the folder that it will run in. */
export async function actionOf({ tool, input, cwd }: ToolEvent, setting: Setting): Promise<Action> {
  const { workspace, rootAgent, isRemote } = setting;
  const name = tool.replace(AGENT_NAMESPACE, "");
  switch (name) {
    case "Bash": {
      const command = textAt(input, "command");
      if (isRemote) return { type: "shell", command, cwd, ...workspace.folders };
      return describeCommand({ command, cwd, mode: "text" }, setting);
    }
    case "view_image":
      // Codex takes `~` as a plain name here.
      return { type: "file.read", path: workspace.locate(resolve(cwd, textAt(input, "path"))), ...workspace.folders };
    case "spawn_agent": {
      const to = subagentName(rootAgent, textAt(input, "agent_type", "") || "default");
      return { type: "delegate", to, content: readToolResult([input.message, input.items]).content };
    }
    default:
      if (isRemote) return { type: "tool", name, args: input, cwd, ...workspace.folders };
      return describeToolCall({ name, args: input, cwd }, setting);
  }
}

/** What came of a call. A command's event holds its output and no exit status. */
export function outcomeOf({ tool, response }: ToolEvent): Outcome {
  if (tool === "view_image") return { ok: true };
  const ofServer = tool.startsWith("mcp__") && isJsonObject(response) && outcomeIn({ result: response });
  if (ofServer) return ofServer;
  const { content = "" } = readToolResult(response);
  const status = tool === "apply_patch" ? /^Exit code: (-?\d+)\n/.exec(content)?.[1] : undefined;
  return { ok: status === undefined ? null : status === "0", content };
}
