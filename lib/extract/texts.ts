import type { Action } from "../core/records/step.ts";
import { flatten } from "./labels/leaves.ts";

/** All the text that an action carries. For one that can be redacted, this is exactly its `content`. */
export function textOf(action: Action): string {
  switch (action.type) {
    case "task":
    case "end":
    case "memory.read":
      return "";
    case "file.read":
    case "file.write":
    case "file.delete":
      return flatten([action.path, action.content]);
    case "shell":
      return flatten([action.command, action.cwd]);
    case "changes":
      return flatten([action.creates, action.writes, action.deletes, action.links, action.opened]);
    case "http":
      return flatten([action.method, action.url, action.headers, action.body]);
    case "tool":
      return flatten([action.name, action.args, action.cwd]);
    default:
      return action.content ?? "";
  }
}
