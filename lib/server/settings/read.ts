import { diffChars } from "diff";
import { HoldfastError, isHoldfastError } from "../../core/records/errors.ts";
import { oidcSettings } from "../auth/oidc-settings.ts";
import { log } from "../log.ts";
import { type Endpoint, webhookEndpoints } from "../webhooks/settings.ts";

/** What a server reads. */
export const SERVER_SETTINGS = [
  "DATABASE_URL",
  "HOLDFAST_DATA",
  "HOLDFAST_DEBUG",
  "HOLDFAST_DEV",
  "HOLDFAST_METRICS_TOKEN",
  "HOLDFAST_OIDC_CLIENT_ID",
  "HOLDFAST_OIDC_CLIENT_SECRET",
  "HOLDFAST_OIDC_ISSUER",
  "HOLDFAST_OIDC_NAME",
  "HOLDFAST_SLACK_WEBHOOK_URL",
  "HOLDFAST_WEBHOOK_EVENTS",
  "HOLDFAST_WEBHOOK_SECRET",
  "HOLDFAST_WEBHOOK_URL",
  "HOLDFAST_WITNESSES",
];

/** What clients and tests read, often from the same shell. */
const OTHER_SETTINGS = ["HOLDFAST_CHROMIUM", "HOLDFAST_TOKEN", "HOLDFAST_URL"];

/** Kubernetes sets these for a service named holdfast. */
const SERVICE_LINK = /_SERVICE_(?:HOST|PORT)|_PORT_\d+_/;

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

/** The variables that look like ours and are not, each with the setting that it seems to mean. */
function strayNames(names: string[]): { name: string; meant?: string }[] {
  return names
    .filter((name) => /^holdfast_/i.test(name) && !SERVICE_LINK.test(name))
    .filter((name) => !SERVER_SETTINGS.includes(name) && !OTHER_SETTINGS.includes(name))
    .map((name) => ({ name, meant: SERVER_SETTINGS.find((setting) => isNear(stemOf(name), stemOf(setting))) }));
}

function stemOf(name: string): string {
  return name.toUpperCase().replace(/^HOLDFAST_/, "");
}

function isNear(given: string, setting: string): boolean {
  const changed = diffChars(given, setting).filter(({ added, removed }) => added || removed);
  return changed.reduce((sum, { value }) => sum + value.length, 0) <= (setting.length < 8 ? 2 : 4);
}
