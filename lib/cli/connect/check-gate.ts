import { covers, escapeGlob } from "../../core/policy/glob/glob.ts";
import { HoldfastError, isHoldfastError } from "../../core/records/errors.ts";
import { isJsonObject, own } from "../../core/records/json.ts";
import type { Rule } from "../../core/records/policy.ts";
import { Connection } from "../../sdk/connection.ts";
import { waitMilliseconds } from "../../sdk/hooks/timeouts.ts";
import type { Credentials } from "../../sdk/local/credentials.ts";
import { nodeTransport } from "../../sdk/local/node-transport.ts";
import { clientFor } from "../adapters.ts";

/** What the live policy says of a token's agent. */
export interface Listing {
  agent: string;
  role: string;
  keys: string[];
  confines: boolean;
  isTrial: boolean;
  publicUrl?: string;
  /** Given the spellings of one file's path. */
  mayRead(spellings: string[]): boolean;
}

/** The patterns under `read` in a rule's `forbid` maps. There, one for any folder also holds outside the project. */
function unreadablePatterns({ forbid }: Rule): string[] {
  const patterns = [forbid ?? []].flat().flatMap((map) => (typeof map === "string" ? [] : (map.read ?? [])));
  return patterns.flatMap((pattern) => (pattern.startsWith("**/") ? [`/${pattern}`, `~/${pattern}`] : pattern));
}

/** Undefined if the gate does not answer. A token that cannot start a conversation is refused. */
export async function readListing(credentials: Credentials): Promise<Listing | undefined> {
  try {
    // A team's gate may be far away.
    const {
      policy,
      publicUrl,
      agent: listing,
    } = await clientFor(credentials, credentials.login ? "10s" : "2s").policy();
    const { id: agent, role, opensTasks, mode, keys = [] } = listing;
    if (!opensTasks) throw new HoldfastError("forbidden", `Agent ${agent} needs opensTasks in the policy.`);
    const { scope, confine = false } = own(policy.roles, role) ?? {};
    // The starter's scope takes in the whole disk, and a rule keeps the agent from credentials.
    const forbidden = Object.values(policy.rules ?? {}).flatMap(unreadablePatterns);
    const holdsAny = (patterns: string[], paths: string[]): boolean =>
      paths.some((path) => covers("read", patterns, escapeGlob(path)));
    const mayRead = (spellings: string[]): boolean =>
      holdsAny(scope?.read ?? [], spellings) && !holdsAny(forbidden, spellings);
    return { agent, role, keys, publicUrl, confines: confine, isTrial: mode === "observe", mayRead };
  } catch (error) {
    if (!isHoldfastError(error, "unavailable")) throw error;
    return undefined;
  }
}

export const FOUNDING_ADVICE =
  "It has no ledger yet. Finish founding it in a browser, with the link that holdfast serve printed.";

export async function awaitsFounding(url: string): Promise<boolean> {
  const connection = new Connection({ url, transport: nodeTransport, milliseconds: 2000, attempts: 1 });
  const health = await connection.call("/healthz", undefined, isJsonObject).catch(() => undefined);
  return health?.founded === false;
}

export function waitLine(wait: string): string {
  return waitMilliseconds(wait) === 0
    ? "A call that needs a person is denied at once, with a link."
    : `A call that needs a person waits up to ${wait} for the answer.`;
}

/** Whether commands will be confined, and if not, why and what to do. `problem` is the client's or the machine's. */
export function confinementLine(problem: string | undefined, listing: Listing | undefined): string {
  const cause =
    problem ?? (listing && !listing.confines ? `Role ${listing.role} needs confine: true in the policy.` : undefined);
  if (cause !== undefined) return `Commands are not confined, and are judged by their text. ${cause}`;
  const condition = listing ? "" : ", if the agent's role has confine: true";
  return `Commands that run code which Holdfast cannot read are confined${condition}.`;
}
