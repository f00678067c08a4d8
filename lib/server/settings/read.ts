import { HoldfastError, isHoldfastError } from "../../core/records/errors.ts";
import { oidcSettings } from "../auth/oidc-settings.ts";
import { log } from "../log.ts";
import { type Endpoint, webhookEndpoints } from "../webhooks/settings.ts";
import { strayNames } from "./names.ts";

export type Environment = Record<string, string | undefined>;

export interface OperatorSettings {
  metricsToken?: string;
  webhooks: Endpoint[];
}

/** Refuses with every fault at once. A message names a setting and never its value, which may be a secret. */
export function readSettings(environment: Environment): OperatorSettings {
  const faults: string[] = [];
  const checked = <Value>(read: (environment: Environment) => Value): Value | undefined => {
    try {
      return read(environment);
    } catch (error) {
      if (!isHoldfastError(error)) throw error;
      faults.push(error.message);
    }
  };
  for (const { name, meant } of strayNames(Object.keys(environment))) {
    if (meant) faults.push(`${name} is not a setting. Did you mean ${meant}?`);
    else log("warn", "unknown_setting", { name, message: "The server does not read this variable." });
  }
  checked(oidcSettings);
  const settings = { metricsToken: checked(metricsToken), webhooks: checked(webhookEndpoints) ?? [] };
  if (faults.length > 0) throw new HoldfastError("invalid", faults.join(" "));
  return settings;
}

function metricsToken(environment: Environment): string | undefined {
  const token = environment.HOLDFAST_METRICS_TOKEN?.trim();
  if (!token || /^[!-~]{16,}$/.test(token)) return token || undefined;
  throw new HoldfastError("invalid", "HOLDFAST_METRICS_TOKEN must be at least 16 characters of ASCII, with no space.");
}
