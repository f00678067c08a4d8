import type { Action } from "../core/records/step.ts";

function collect(value: unknown, texts: string[]): string[] {
  if (typeof value === "string" || typeof value === "number") texts.push(String(value));
  else if (Array.isArray(value)) for (const item of value) collect(item, texts);
  else if (typeof value === "object" && value !== null) {
    for (const [key, item] of Object.entries(value)) {
      texts.push(key);
      collect(item, texts);
    }
  }
  return texts;
}

/** Every key, string and number in a value, each in a paragraph of its own. */
export function flatten(value: unknown): string {
  return collect(value, []).join("\n\n");
}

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
