import type { JsonObject } from "../../core/records/json.ts";
import type { Action, Plan } from "../../core/records/step.ts";
import type { HookSettings, Reply } from "../hooks/adapter.ts";
import { Conversation } from "../hooks/conversation.ts";
import { textAt, type ToolEvent, toolEventIn } from "../hooks/input.ts";
import { offerGrant, subagentActor, delegationOf } from "../hooks/subagents.ts";
import { shortHash } from "../local/evidence.ts";
import { Workspace } from "../local/workspace.ts";
import { actionOf, attachmentsOf, outcomeOf } from "./actions.ts";

interface Session {
  conversation: Conversation;
  workspace: Workspace;
}

export async function serveCodex(input: JsonObject, settings: HookSettings): Promise<Reply> {
  const event = toolEventIn(input);
  // With `review_only`, Codex replays a call for its hooks and runs nothing.
  if ((!event && input.hook_event_name !== "SubagentStop") || input.review_only === true) return {};
  const conversation = new Conversation({ client: "codex", session: textAt(input, "session_id") }, settings);
  const session = { conversation, workspace: new Workspace(settings.project) };
  if (!event) await reportAnswer(input, session);
  else if (event.event === "PreToolUse") await beforeCall(event, input, session);
  else await afterCall(event, session);
  return {};
}

async function beforeCall(event: ToolEvent, input: JsonObject, session: Session): Promise<void> {
  const { conversation, workspace } = session;
  const root = await conversation.open(workspace);
  const actor = event.subagent ? await subagentActor(conversation, root, event.subagent) : root;
  let files: string | undefined;
  const plan = async (action: Action): Promise<Plan> => {
    const planned = await conversation.plan(actor, action);
    if (planned.write.length + planned.delete.length > 0) files = JSON.stringify([planned.write, planned.delete]);
    return planned;
  };
  const isRemote = input.tool_target_is_remote === true;
  const describe = (): Promise<Action> => actionOf(event, { workspace, plan, rootAgent: root.agent, isRemote });
  const described = [await describe()];
  if (continuesCommand(conversation, { call: event.call, parent: input.parent_tool_use_id, files })) return;

  for (const attachment of attachmentsOf(event, workspace)) await conversation.admit(actor, () => attachment);
  const { action, decision } = await conversation.admit(actor, () => described.pop() ?? describe());
  const pending = conversation.begin(event.call, { actor, action, id: decision.id });
  if (action.type === "delegate") {
    offerGrant(conversation.notes, action.to, decision, pending);
  } else if (action.type === "shell" && files !== undefined && /apply_?patch/.test(action.command)) {
    conversation.notes.write(patchNote(event.call, files), "");
  } else if (event.tool.startsWith("mcp__")) {
    // Codex sends no event when such a call fails, and an earlier success must not outlast that.
    conversation.withdraw(pending);
  }
}

function patchNote(call: string, files: string): string {
  return `patch.${shortHash(call + files)}`;
}

/**
 * Codex asks about a command that applies a patch, then about the patch, and gives a result only for the patch. If both
 * change the same files they are one step, or else one approval could never get past both.
 */
function continuesCommand(
  conversation: Conversation,
  { call, parent, files }: { call: string; parent: unknown; files?: string },
): boolean {
  if (typeof parent !== "string" || files === undefined) return false;
  if (conversation.notes.read(patchNote(parent, files)) === undefined) return false;
  conversation.notes.remove(patchNote(parent, files));
  const pending = conversation.end(parent);
  if (pending) conversation.hold(call, pending);
  return pending !== undefined;
}

async function afterCall(event: ToolEvent, { conversation, workspace }: Session): Promise<void> {
  const pending = conversation.end(event.call);
  // A delegation's result is its sub-agent's answer, which comes later.
  if (!pending || pending.subject.startsWith("delegate:")) return;
  const { ok, content = "" } = outcomeOf(event);
  await conversation.report(pending, { ok, content: workspace.shortenPaths(content) });
}

async function reportAnswer(input: JsonObject, { conversation, workspace }: Session): Promise<void> {
  const subagent = { id: textAt(input, "agent_id"), type: textAt(input, "agent_type", "") };
  const actor = await subagentActor(conversation, await conversation.open(workspace), subagent);
  const delegation = delegationOf(conversation.notes, actor);
  if (delegation === undefined) return;
  const content = textAt(input, "last_assistant_message", "");
  await conversation.report(delegation, { ok: null, content });
}
