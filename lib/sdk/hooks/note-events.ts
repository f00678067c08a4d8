// The events that tell of a conversation and ask for nothing. Whatever goes wrong here, the person carries on.
import { defined, type JsonObject } from "../../core/records/json.ts";
import { branchAt } from "../local/origin.ts";
import { Workspace } from "../local/workspace.ts";
import { promptText } from "../prompt-text.ts";
import type { HookSettings } from "./adapter.ts";
import { type ClientName, Conversation } from "./conversation.ts";
import { textAt } from "./input.ts";
import { isTyped } from "./typed.ts";

export async function noteEvent(client: ClientName, input: JsonObject, settings: HookSettings): Promise<void> {
  // A sub-agent's prompt is its delegation, and its end is not the conversation's.
  if (input.agent_id) return;
  const conversation = new Conversation({ client, session: textAt(input, "session_id") }, settings);
  const workspace = new Workspace(settings.project);
  if (input.hook_event_name === "SessionEnd") {
    if (conversation.isOpen) await conversation.record(workspace, { type: "end" });
    return;
  }
  const prompt = textAt(input, "prompt");
  const content = promptText(prompt);
  if (content === "" || !isTyped(prompt, input) || !(await conversation.canOpen(workspace))) return;
  // The conversation may have moved to a worktree.
  const branch = branchAt(textAt(input, "cwd", workspace.root));
  await conversation.record(workspace, defined({ type: "prompt", content, branch } as const));
}
