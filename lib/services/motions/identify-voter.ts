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

export function voterOf({ policy }: Governance, id: string, settings: { demo: boolean; publicUrl: string }): Voter {
  const keys = own(policy.authorities, id)?.keys;
  const passkeys = keys?.filter((key) => key.startsWith("passkey:")) ?? [];
  const hasKeyFile = keys?.some((key) => key.startsWith("ed25519:"));
  const ofAuthority = settings.demo && hasKeyFile ? "demo" : passkeys.length > 0 ? "passkey" : "terminal";
  return { id, method: keys ? ofAuthority : "none", passkeys, publicUrl: settings.publicUrl, isDemo: settings.demo };
}
