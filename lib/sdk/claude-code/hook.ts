import { basename, join } from "node:path";
import { hasHappened, type Decision } from "../../core/records/decision.ts";
import { isJsonObject } from "../../core/records/json.ts";
import { Connection } from "../connection.ts";
import { configFolder, type Credentials } from "../local/credentials.ts";
import { denialText } from "../local/denial.ts";
import { shortHash, subjectOf } from "../local/evidence.ts";
import { nodeTransport } from "../local/node-transport.ts";
import { Workspace } from "../local/workspace.ts";
import { Refusal } from "../refusal.ts";
import { actionOf, idFrom, responseText, subagentName } from "./actions.ts";
import { type Actor, Conversation } from "./conversation.ts";
import type { ToolEvent } from "./input.ts";
import { Notes } from "./notes.ts";

// A sub-agent's events do not say which Agent call started it. So an admitted delegation is put on offer, and a new
// sub-agent claims the oldest offer of its type. Its own parallel calls go down the same list, and agree.

const OFFERS_CONSIDERED = 200;

export interface HookSettings extends Credentials {
  project: string;
  milliseconds: number;
}

/** An admitted call, kept until its result comes. */
interface Pending {
  actor: Actor;
  id: string;
  subject: string;
}

/** Handles one event. Gives the reason if the call must be denied. */
export async function serveEvent(event: ToolEvent, settings: HookSettings): Promise<string | undefined> {
  // Few attempts, so that a gate that is not running is reported in about a second.
  const connection = new Connection({ ...settings, transport: nodeTransport, attempts: 4 });
  const trajectory = idFrom("claude", event.session);
  const notes = new Notes(
    join(
      configFolder(),
      "conversations",
      `${trajectory.replaceAll(":", "-")}.${shortHash(settings.url + settings.token)}`,
    ),
  );
  const conversation = new Conversation(connection, trajectory, notes);
  const workspace = new Workspace(settings.project);
  if (event.event !== "PreToolUse") return void (await afterCall(event, conversation, workspace));
  try {
    const goal = `A Claude Code conversation in ${basename(workspace.root)}.`;
    const root = await conversation.open({ token: settings.token, goal });
    return await beforeCall(event, { conversation, workspace, root });
  } catch (error) {
    if (error instanceof Refusal) return denialText(error.decision, connection.url);
    throw error;
  }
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
  const pending: Pending = { actor, id: decision.id, subject: subjectOf(action) };
  conversation.notes.write(`call.${shortHash(event.call)}`, JSON.stringify(pending));
  return undefined;
}

async function afterCall(event: ToolEvent, conversation: Conversation, workspace: Workspace): Promise<void> {
  const { notes } = conversation;
  const name = `call.${shortHash(event.call)}`;
  const note = notes.read(name);
  // The call began before the hook was installed.
  if (note === undefined) return;
  const pending = JSON.parse(note) as Pending;
  const response = isJsonObject(event.response) ? event.response : {};
  if (pending.subject.startsWith("delegate:")) closeOffer(notes, pending.id, String(response.agentId ?? ""));
  // Starting a command in the background says nothing of whether it passes.
  const isUnfinished = event.tool === "Monitor" || event.input.run_in_background === true || response.backgroundTaskId;
  if (!(isUnfinished && pending.subject.startsWith("shell:"))) {
    const ok = event.event === "PostToolUse" && response.interrupted !== true;
    await conversation.report(pending.actor, pending, {
      ok,
      content: workspace.shortenPaths(responseText(event) ?? ""),
    });
  }
  notes.remove(name);
}

function offerGrant(notes: Notes, agent: string, { id, state }: Decision): void {
  notes.append("offers", [agent, id, state]);
}

/** The Agent call has returned. Its grant belongs to the sub-agent that it names, or else to nobody. */
function closeOffer(notes: Notes, grant: string, subagentId: string): void {
  notes.claim(`holder.${grant}`, shortHash(subagentId));
}

function claimOffer(notes: Notes, agent: string, holder: string): Actor | undefined {
  for (const [to, grant = "", state = ""] of notes.lines("offers", OFFERS_CONSIDERED)) {
    if (to === agent && notes.claim(`holder.${grant}`, holder) === holder) return { agent, grant, state };
  }
  return undefined;
}

async function subagentActor(
  conversation: Conversation,
  root: Actor,
  subagent: { id: string; type: string },
): Promise<Actor> {
  const { notes } = conversation;
  const holder = shortHash(subagent.id);
  const known = notes.read(`subagent.${holder}`);
  if (known !== undefined) return JSON.parse(known) as Actor;

  const agent = subagentName(root.agent, subagent.type);
  let actor = claimOffer(notes, agent, holder);
  if (!actor) {
    // A skill can start a sub-agent with no Agent call, and the hook may have been installed after one.
    const decision = await conversation.ask(root, { type: "delegate", to: agent });
    if (!hasHappened(decision)) throw new Refusal(decision);
    actor = { agent, grant: decision.id, state: decision.state };
  }
  return JSON.parse(notes.claim(`subagent.${holder}`, JSON.stringify(actor))!) as Actor;
}
