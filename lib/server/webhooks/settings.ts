import { sha256Hex } from "../../core/crypto/hash.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { ID_PATTERN } from "../../core/records/names.ts";
import { NOTICE_TYPES, type NoticeType } from "./notices.ts";

export interface Endpoint {
  /** Its name in the database. The URL itself may be a secret. */
  id: string;
  form: "standard" | "slack";
  url: string;
  /** Each signs every message, so a receiver can move from one to the next. */
  secrets: string[];
  types: readonly NoticeType[];
  /** With these, it is told only of their agents. */
  teams?: string[];
}

const URL_SETTINGS = { standard: "HOLDFAST_WEBHOOK_URL", slack: "HOLDFAST_SLACK_WEBHOOK_URL" } as const;
const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];
const SECRET = /^whsec_(?:[A-Za-z0-9+/]{4}){8,21}(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/;

/** Only the operator names an endpoint. A policy cannot, so no motion can point the gate at an address. */
export function webhookEndpoints(environment: Record<string, string | undefined>): Endpoint[] {
  const listOf = (name: string, separator = /[\s,]+/): string[] => [
    ...new Set(environment[name]?.split(separator).filter(Boolean)),
  ];
  const [secrets, wanted] = [listOf("HOLDFAST_WEBHOOK_SECRET"), listOf("HOLDFAST_WEBHOOK_EVENTS")];
  const types = NOTICE_TYPES.filter((type) => wanted.length === 0 || wanted.includes(type));
  if (types.length < wanted.length) refuse(`HOLDFAST_WEBHOOK_EVENTS may list only ${NOTICE_TYPES.join(", ")}.`);
  if (!secrets.every((secret) => SECRET.test(secret))) {
    refuse("HOLDFAST_WEBHOOK_SECRET must be whsec_ and then 24 to 64 bytes in base64.");
  }
  const endpoints = (["standard", "slack"] as const).flatMap((form) =>
    listOf(URL_SETTINGS[form], /\s+/).map((text) => {
      const [, named, address = text] = /^([^/=]*)=(.*)$/.exec(text) ?? [];
      const [url, teams] = [checkedUrl(address, URL_SETTINGS[form]), named?.split(",").sort()];
      if (teams?.some((team) => !ID_PATTERN.test(team))) {
        refuse(`${URL_SETTINGS[form]} takes teams before a URL as their ids with commas between: payments,web=URL.`);
      }
      // With other teams it is another endpoint, which does not inherit a queue.
      return { id: sha256Hex([form, url, ...(teams ?? [])].join(" ")), form, url, secrets, types, teams };
    }),
  );
  if (secrets.length === 0 && endpoints.some(({ form }) => form === "standard")) {
    refuse("HOLDFAST_WEBHOOK_URL also needs HOLDFAST_WEBHOOK_SECRET.");
  }
  if (endpoints.length === 0 && secrets.length + wanted.length > 0) {
    refuse("Webhooks also need HOLDFAST_WEBHOOK_URL or HOLDFAST_SLACK_WEBHOOK_URL.");
  }
  return endpoints;
}

function checkedUrl(text: string, setting: string): string {
  const url = URL.parse(text);
  if (url?.protocol !== "https:" && !(url?.protocol === "http:" && LOOPBACK.includes(url.hostname))) {
    refuse(`${setting} must be an https URL, or an http URL on loopback.`);
  }
  if (url.username || url.password) refuse(`${setting} cannot hold a user name or a password.`);
  return url.href;
}

function refuse(message: string): never {
  throw new HoldfastError("invalid", message);
}
