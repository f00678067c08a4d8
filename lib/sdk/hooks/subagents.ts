// A sub-agent's events do not say which call started it. So an admitted delegation is put on offer, and a new
// sub-agent claims the oldest offer of its type. Its own parallel calls go down the same list, and agree.
import type { Decision } from "../../core/records/decision.ts";
import { shortHash } from "../local/evidence.ts";
import { type Actor, type Conversation, type Pending } from "./conversation.ts";
import { idFrom } from "./ids.ts";
import type { Notes } from "./notes.ts";

const OFFERS_CONSIDERED = 200;

/** Sub-agents are named under the listed agent, so that none is taken for another listed one. */
export function subagentName(rootAgent: string, type: string): string {
  return idFrom(rootAgent, type || "general-purpose");
}

/** Also notes the delegation, whose result is the sub-agent's answer. */
export function offerGrant(notes: Notes, agent: string, { id, state }: Decision, delegation: Pending): void {
  notes.write(`delegation.${id}`, JSON.stringify(delegation));
  notes.append("offers", [agent, id, state]);
}

export function delegationOf(notes: Notes, { grant }: Actor): Pending | undefined {
  const noted = notes.read(`delegation.${grant}`);
  return noted ? (JSON.parse(noted) as Pending) : undefined;
}

/** The Agent call has returned. Its grant belongs to the sub-agent that it names, or else to nobody. */
export function closeOffer(notes: Notes, grant: string, subagentId: string): void {
  notes.claim(`holder.${grant}`, shortHash(subagentId));
}

function claimOffer(notes: Notes, agent: string, holder: string): Actor | undefined {
  const offers = notes.lines("offers", OFFERS_CONSIDERED).filter(([to]) => to === agent);
  // The call that started a background sub-agent has mostly named it by now.
  const named = offers.filter(([, grant]) => notes.read(`holder.${grant}`) === holder);
  for (const [, grant = "", state = ""] of [...named, ...offers]) {
    if (notes.claim(`holder.${grant}`, holder) === holder) return { agent, grant, state };
  }
  return undefined;
}

/** The sub-agent's grant, if it has one or one is on offer. It asks for none. */
export function knownSubagent(
  notes: Notes,
  root: Actor,
  { id, type }: { id: string; type: string },
): Actor | undefined {
  const known = notes.read(`subagent.${shortHash(id)}`);
  if (known !== undefined) return JSON.parse(known) as Actor;
  return type === "" ? undefined : claimOffer(notes, subagentName(root.agent, type), shortHash(id));
}

export async function subagentActor(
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
    const { decision } = await conversation.admit(root, () => ({ type: "delegate", to: agent }));
    actor = { agent, grant: decision.id, state: decision.state };
  }
  return JSON.parse(notes.claim(`subagent.${holder}`, JSON.stringify(actor))!) as Actor;
}
