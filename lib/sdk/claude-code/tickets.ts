// The shell prefix is given a command, and not the call that it belongs to. So the hook leaves a ticket for each
// command that it admits. A command with no ticket is put to the gate, so losing one never frees a command.
import type { Pending } from "../hooks/conversation.ts";
import type { Notes } from "../hooks/notes.ts";
import { shortHash } from "../local/evidence.ts";

export interface Ticket extends Pending {
  confined: boolean;
}

/** A real hash, since the model chooses the commands. */
function startOf(command: string): string {
  return `ticket.${process.getBuiltinModule("node:crypto").hash("sha256", command)}.`;
}

export function leaveTicket(notes: Notes, { command, call }: { command: string; call: string }, ticket: Ticket): void {
  notes.write(
    `${startOf(command)}${ticket.confined ? "confined" : "direct"}.${shortHash(call)}`,
    JSON.stringify(ticket),
  );
}

/** Uses up one of the command's tickets. The names sort so that a confined one comes first. */
export function takeTicket(notes: Notes, command: string): Ticket | undefined {
  for (const name of notes.namesWith(startOf(command)).sort()) {
    const ticket = notes.take(name);
    if (ticket !== undefined) return JSON.parse(ticket) as Ticket;
  }
  return undefined;
}

/** For a call that has ended without using its ticket. */
export function dropTicket(notes: Notes, call: string): void {
  for (const name of notes.namesWith("ticket.")) if (name.endsWith(`.${shortHash(call)}`)) notes.remove(name);
}
