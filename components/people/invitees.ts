import { ID_PATTERN } from "../../lib/core/records/names.ts";

export interface Invitee {
  id: string;
  name: string;
  /** The policy has them already, so their link only adds a passkey. */
  isListed: boolean;
}

function idFrom(name: string): string {
  const plain = name
    .normalize("NFKD")
    .replace(/[\p{M}'’]/gu, "")
    .toLowerCase();
  return plain.replace(/[^a-z0-9._]+/g, "-").replace(/^[-._]+|[-._]+$/g, "");
}

function readLine(line: string, listed: readonly string[]): Invitee | string {
  if (/\S@\S+\.\w/.test(line)) return "The policy stays on the ledger for ever, so give no e-mail address.";
  if (listed.includes(line)) return { id: line, name: "", isListed: true };
  const [, given, rest] = /^([^,\t]*)[,\t](.*)$/s.exec(line) ?? [];
  const name = (rest ?? line).trim();
  const id = given?.trim() ?? idFrom(name);
  if (!ID_PATTERN.test(id)) return "Start it with an id of letters and digits, and then a comma.";
  // A newcomer who shares a name with somebody must not get a key to that person's account.
  if (listed.includes(id))
    return `The id ${id} is taken. Start with another and a comma, or write only ${id} to give them a passkey.`;
  return { id, name: name === id ? "" : name, isListed: false };
}

/** A line is a name, or an id and a name with a comma or tab between, or the id of somebody who is listed. */
export function readInvitees(text: string, listed: readonly string[]): { invitees: Invitee[]; problem?: string } {
  const invitees: Invitee[] = [];
  for (const [at, line] of text.split("\n").entries()) {
    if (line.trim() === "") continue;
    const read = readLine(line.trim(), listed);
    if (typeof read === "string") return { invitees: [], problem: `Line ${at + 1}: ${read}` };
    if (invitees.some(({ id }) => id === read.id)) {
      return { invitees: [], problem: `Line ${at + 1}: The id ${read.id} is given twice.` };
    }
    invitees.push(read);
  }
  return { invitees };
}
