import { diffChars } from "diff";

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
const OTHER_SETTINGS = [
  "HOLDFAST_AGENT_KEY",
  "HOLDFAST_CHROMIUM",
  "HOLDFAST_NOTIFY",
  "HOLDFAST_SUBJECT",
  "HOLDFAST_TOKEN",
  "HOLDFAST_URL",
  "HOLDFAST_WAIT",
];

/** Kubernetes sets these for a service named holdfast. */
const SERVICE_LINK = /_SERVICE_(?:HOST|PORT)|_PORT_\d+_/;

/** The variables that look like ours and are not, each with the setting that it seems to mean. */
export function strayNames(names: string[]): { name: string; meant?: string }[] {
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
