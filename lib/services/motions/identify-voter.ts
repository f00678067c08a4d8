import type { Governance } from "../../core/governance/state.ts";
import { own } from "../../core/records/json.ts";

/** How a signed-in person signs a vote. */
export interface Voter {
  id: string;
  method: "demo" | "passkey" | "terminal" | "none";
  passkeys: string[];
  publicUrl: string;
  isDemo: boolean;
}

type Settings = { demo: boolean; publicUrl: string };

/** For any motion but an exception. */
export function voterOf({ policy }: Governance, id: string, settings: Settings): Voter {
  return voterWith({ id, keys: own(policy.authorities, id)?.keys }, settings);
}

/** `keys` are those that may sign, and absent for somebody who has no vote. */
export function voterWith({ id, keys }: { id: string; keys?: string[] }, settings: Settings): Voter {
  const passkeys = keys?.filter((key) => key.startsWith("passkey:")) ?? [];
  const hasKeyFile = keys?.some((key) => key.startsWith("ed25519:"));
  const method = settings.demo && hasKeyFile ? "demo" : passkeys.length > 0 ? "passkey" : "terminal";
  return { id, method: keys ? method : "none", passkeys, publicUrl: settings.publicUrl, isDemo: settings.demo };
}
