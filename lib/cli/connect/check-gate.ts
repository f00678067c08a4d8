import { sha256Hex } from "../../core/crypto/hash.ts";
import { covers, escapeGlob } from "../../core/policy/glob/glob.ts";
import { HoldfastError, isHoldfastError } from "../../core/records/errors.ts";
import { own } from "../../core/records/json.ts";
import { Holdfast } from "../../sdk/holdfast.ts";
import type { Credentials } from "../../sdk/local/credentials.ts";
import { agentWithToken } from "../../sdk/steps.ts";

/** A wrong token is refused. A gate that is not running yet is only remarked on. */
export async function checkAgainstGate({ url, token }: Credentials, tokenPaths: string[]): Promise<string[]> {
  try {
    const { policy } = await new Holdfast({ url, token, timeout: "2s" }).policy();
    const agent = agentWithToken(policy, sha256Hex(token));
    const { role = "", opensTasks } = own(policy.agents, agent) ?? {};
    if (!opensTasks) throw new HoldfastError("forbidden", `Agent ${agent} needs opensTasks in the policy.`);
    const readable = own(policy.roles, role)?.scope.read ?? [];
    const isExposed = tokenPaths.some((path) => covers("read", readable, escapeGlob(path)));
    return isExposed ? [`role ${role} may read the token's file. Narrow its scope, or move XDG_CONFIG_HOME.`] : [];
  } catch (error) {
    if (!isHoldfastError(error, "unavailable")) throw error;
    return [
      "the gate does not answer there yet, and until it does every call is denied. Start it with holdfast serve.",
    ];
  }
}
