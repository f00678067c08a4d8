import { isJsonObject, type JsonObject } from "../../core/records/json.ts";
import { confinementProblem } from "../confine/availability.ts";
import { settleWaiting } from "../confine/waiting.ts";
import type { HookSettings, Reply } from "../hooks/adapter.ts";
import { Conversation, type Pending } from "../hooks/conversation.ts";
import { textAt, type ToolEvent, toolEventIn } from "../hooks/input.ts";
import { closeOffer, knownSubagent, offerGrant, subagentActor, delegationOf } from "../hooks/subagents.ts";
import { noteScheduled } from "../hooks/typed.ts";
import { denialText } from "../local/denial.ts";
import { subjectOf } from "../local/evidence.ts";
import type { CommandMode } from "../local/on-disk.ts";
import { Workspace } from "../local/workspace.ts";
import { Refusal } from "../refusal.ts";
import { actionOf, responseText, shellCommandOf } from "./actions.ts";
import { cameThroughPrefix } from "./prefix.ts";
import { dropTicket, leaveTicket } from "./tickets.ts";

export async function serveClaudeCode(input: JsonObject, settings: HookSettings): Promise<Reply> {
  const event = toolEventIn(input);
  if (!event && input.hook_event_name !== "SubagentStop") return {};
  const conversation = new Conversation({ client: "claude", session: textAt(input, "session_id") }, settings);
  const workspace = new Workspace(settings.project);
  if (event?.event !== "PreToolUse") {
    await (event ? afterCall(event, conversation, workspace) : afterSubagent(input, conversation, workspace));
    return {};
  }
  // First, so that the call is judged on the files as it will find them.
  const notices = await settleWaiting({ workspace, connection: conversation.connection });
  const denial = await beforeCall(event, conversation, workspace).catch((error: unknown) => {
    if (error instanceof Refusal) return denialText(error.decision, conversation.connection.url);
    throw error;
  });
  return { denial, context: notices.join("\n") };
}

function modeOf(event: ToolEvent): CommandMode {
  if (shellCommandOf(event) === undefined || !cameThroughPrefix() || confinementProblem() !== undefined) return "text";
  return event.input.dangerouslyDisableSandbox === true ? "outside" : "confine";
}

async function beforeCall(event: ToolEvent, conversation: Conversation, workspace: Workspace): Promise<undefined> {
  const { notes } = conversation;
  const root = await conversation.open(workspace);
  const actor = event.subagent ? await subagentActor(conversation, root, event.subagent) : root;
  const plan = conversation.plan.bind(conversation, actor);
  const { action, decision } = await conversation.admit(actor, () =>
    actionOf(event, { workspace, plan, rootAgent: root.agent, mode: modeOf(event) }),
  );
  const pending = { actor, id: decision.id, subject: subjectOf(action) };
  const confined = action.type === "shell" && action.confined === true;
  const command = shellCommandOf(event);
  if (command !== undefined && cameThroughPrefix())
    leaveTicket(notes, { command, call: event.call }, { ...pending, confined });
  noteScheduled(event);
  if (action.type === "delegate") offerGrant(notes, action.to, decision, pending);
  // The shell prefix reports a confined command's result.
  if (!confined) conversation.hold(event.call, pending);
  return undefined;
}

async function afterCall(event: ToolEvent, conversation: Conversation, workspace: Workspace): Promise<void> {
  const { notes } = conversation;
  const response = isJsonObject(event.response) ? event.response : {};
  const pending = conversation.end(event.call);
  const command = shellCommandOf(event);
  if (command !== undefined) {
    // Starting a command in the background says nothing of whether it passes.
    if (event.tool === "Monitor" || event.input.run_in_background === true || response.backgroundTaskId) return;
    if (cameThroughPrefix()) dropTicket(notes, event.call);
  }
  if (!pending) return;
  if (pending.subject.startsWith("delegate:")) {
    closeOffer(notes, pending.id, String(response.agentId ?? ""));
    if (String(response.status).endsWith("_launched") || notes.read(`answered.${pending.id}`) !== undefined) return;
  }
  // The client takes some statuses for success, such as 1 from grep or diff, and then says how it read them.
  const isZero = response.returnCodeInterpretation === undefined && response.exitMeaning === undefined;
  const ok = event.event === "PostToolUse" && response.interrupted !== true && (command === undefined || isZero);
  await conversation.report(pending, { ok, content: workspace.shortenPaths(responseText(event) ?? "") });
}

/** A sub-agent's answer is the result of its delegation. The client's own helpers end here too, and have none. */
async function afterSubagent(input: JsonObject, conversation: Conversation, workspace: Workspace): Promise<void> {
  const { notes } = conversation;
  if (!conversation.isOpen) return;
  const root = await conversation.open(workspace);
  const subagent = knownSubagent(notes, root, { id: textAt(input, "agent_id"), type: textAt(input, "agent_type", "") });
  if (!subagent) return;
  const delegation: Pending = delegationOf(notes, subagent) ?? {
    actor: root,
    id: subagent.grant,
    subject: `delegate:${subagent.grant}`,
  };
  const content = workspace.shortenPaths(textAt(input, "last_assistant_message", ""));
  await conversation.report(delegation, { ok: true, content });
  notes.write(`answered.${subagent.grant}`, "");
}
