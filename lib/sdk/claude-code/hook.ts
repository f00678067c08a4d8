import { basename } from "node:path";
import { hasHappened } from "../../core/records/decision.ts";
import { isJsonObject, type JsonObject } from "../../core/records/json.ts";
import type { HookSettings, Reply } from "../hooks/adapter.ts";
import { type Actor, Conversation } from "../hooks/conversation.ts";
import { type ToolEvent, toolEventIn } from "../hooks/input.ts";
import { closeOffer, offerGrant, subagentActor } from "../hooks/subagents.ts";
import { Workspace } from "../local/workspace.ts";
import { Refusal } from "../refusal.ts";
import { actionOf, responseText } from "./actions.ts";

export async function serveClaudeCode(input: JsonObject, settings: HookSettings): Promise<Reply> {
  const event = toolEventIn(input);
  if (!event) return {};
  const conversation = new Conversation({ client: "claude", session: event.session }, settings);
  const workspace = new Workspace(settings.project);
  if (event.event !== "PreToolUse") return afterCall(event, conversation, workspace).then(() => ({}));
  const root = await conversation.open(`A Claude Code conversation in ${basename(workspace.root)}.`);
  return { denial: await beforeCall(event, { conversation, workspace, root }) };
}

async function beforeCall(
  event: ToolEvent,
  { conversation, workspace, root }: { conversation: Conversation; workspace: Workspace; root: Actor },
): Promise<string | undefined> {
  const actor = event.subagent ? await subagentActor(conversation, root, event.subagent) : root;
  const action = actionOf(event, workspace, root.agent);
  const decision = await conversation.ask(actor, action);
  if (!hasHappened(decision)) throw new Refusal(decision);
  if (decision.verdict === "redact" && decision.enforced) {
    // Replacing the input needs `allow`, which skips the user's own prompt, or `ask`, which nobody may be there for.
    return `Holdfast: ${decision.reason}\nThe prompt was not sent. Make the call again with this one:\n\n${decision.content}`;
  }
  if (action.type === "delegate") offerGrant(conversation.notes, action.to, decision);
  conversation.begin(event.call, { actor, action, id: decision.id });
  return undefined;
}

async function afterCall(event: ToolEvent, conversation: Conversation, workspace: Workspace): Promise<void> {
  const { notes } = conversation;
  const pending = conversation.end(event.call);
  if (!pending) return;
  const response = isJsonObject(event.response) ? event.response : {};
  if (pending.subject.startsWith("delegate:")) closeOffer(notes, pending.id, String(response.agentId ?? ""));
  // Starting a command in the background says nothing of whether it passes.
  const isUnfinished = event.tool === "Monitor" || event.input.run_in_background === true || response.backgroundTaskId;
  if (!(isUnfinished && pending.subject.startsWith("shell:"))) {
    const ok = event.event === "PostToolUse" && response.interrupted !== true;
    await conversation.report(pending, {
      ok,
      content: workspace.shortenPaths(responseText(event) ?? ""),
    });
  }
}
