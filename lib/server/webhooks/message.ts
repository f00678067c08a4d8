import { Webhook } from "standardwebhooks";
import type { Notice, NoticeType } from "./notices.ts";
import type { Endpoint } from "./settings.ts";

export interface Origin {
  ledger: string;
  publicUrl: string;
}

const SENTENCES: Record<NoticeType, string> = {
  stop: "An authority has ordered a stop.",
  fork: "An agent has signed two different histories.",
  motion: "A new motion is open.",
  escalation: "An agent's action is waiting for a person.",
};

/** Signed now, since receivers refuse an old timestamp. Its id is the same in every attempt. */
export function messageFor(endpoint: Endpoint, notice: Notice, origin: Origin): Pick<RequestInit, "headers" | "body"> {
  const { type, time, index, path, about, state } = notice;
  const url = origin.publicUrl + path;
  const standard = { type, timestamp: time, data: { ledger: origin.ledger, index, url, ...about, ...state } };
  const body = JSON.stringify(endpoint.form === "slack" ? slackForm(notice, url) : standard);
  // The time tells apart two records that had one index, before and after a restore.
  const id = `msg_${origin.ledger.slice(0, 16)}_${index}_${Date.parse(time)}`;
  const now = new Date();
  const signature = endpoint.secrets.map((secret) => new Webhook(secret).sign(id, now, body)).join(" ");
  const headers = {
    "content-type": "application/json",
    "user-agent": "Holdfast",
    "webhook-id": id,
    "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
    ...(signature && { "webhook-signature": signature }),
  };
  return { headers, body };
}

/** An agent chooses its ids, and one may look like a host or a mention. So they go only where nothing is parsed. */
function slackForm({ type, about, state }: Notice, url: string): object {
  const more = state?.more ? ` The same agent has ${state.more} more waiting.` : "";
  const text = `${SENTENCES[type]}${more} <${url}|Open it in Holdfast>`;
  const ids = Object.entries(about).map(([name, value]) => `${name}: ${value}`);
  return {
    text,
    unfurl_links: false,
    blocks: [
      { type: "section", text: { type: "mrkdwn", text, verbatim: true } },
      { type: "context", elements: ids.map((id) => ({ type: "plain_text", text: id, emoji: false })) },
    ],
  };
}
