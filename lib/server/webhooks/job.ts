import { Webhook } from "standardwebhooks";
import type { Ledger } from "../../ledger/ledger.ts";
import { readClockJump } from "../../services/retention/confirm-date.ts";
import { errorFields, log } from "../log.ts";
import type { Metrics } from "../metrics.ts";
import { pause } from "../pause.ts";
import { upToDate } from "./gathering.ts";
import type { Notice, NoticeType } from "./notices.ts";
import { Outbox } from "./outbox.ts";
import { isForTeams, maskedNotice } from "./screen-notice.ts";
import type { Endpoint } from "./settings.ts";
import type { Delivery } from "../../ledger/tables/webhook-queue.ts";

interface Origin {
  ledger: string;
  publicUrl: string;
}

const SENTENCES: Record<NoticeType, string> = {
  stop: "An authority has ordered a stop.",
  fork: "An agent has signed two different histories.",
  motion: "A new motion is open.",
  escalation: "An agent's action is waiting for a person.",
  retention: "The gate's clock has jumped, so retention is paused until an authority confirms the date.",
};

const POLL_MS = 1_000;
const AT_ONCE = 8;
const ANSWER_LIMIT_MS = 10_000;
/** The wait after each failure. After the last of them, about two days in, a notice is given up. */
export const BACK_OFF_SECONDS = [2, 10, 60, 300, 1800, 3600, 7200, 14_400, 28_800, 43_200, 86_400];

interface Sending {
  ledger: Ledger;
  metrics: Metrics;
  publicUrl: string;
}

/** Each endpoint has its own loop, so a dead one delays no other. Stopping waits for the attempts in hand. */
export function sendWebhooks(endpoints: Endpoint[], sending: Sending): () => Promise<void> {
  const stopping = new AbortController();
  const loops = endpoints.map((endpoint) => keepSending(endpoint, sending, stopping.signal));
  return async () => {
    stopping.abort();
    await Promise.all(loops);
  };
}

async function keepSending(endpoint: Endpoint, sending: Sending, signal: AbortSignal): Promise<void> {
  const { ledger } = sending;
  const outbox = new Outbox(ledger.database, endpoint);
  const start = ledger.head.tree.size;
  let isFailing = false;
  while (!signal.aborted) {
    let due: Delivery<Notice>[] = [];
    try {
      await outbox.follow(await ledger.currentHead(), start);
      if (endpoint.types.includes("retention")) await outbox.tellOf(await readClockJump(ledger));
      due = await outbox.claim(AT_ONCE);
      const attempts = due.map((delivery) => attempt(delivery, { endpoint, outbox, ...sending }));
      for (const ended of await Promise.allSettled(attempts)) if (ended.status === "rejected") throw ended.reason;
      isFailing = false;
    } catch (error) {
      if (!isFailing) log("error", "outbox_failed", errorFields(error));
      isFailing = true;
    }
    if (due.length < AT_ONCE || isFailing) await pause(POLL_MS, { signal });
  }
}

async function attempt(
  delivery: Delivery<Notice>,
  context: Sending & { endpoint: Endpoint; outbox: Outbox },
): Promise<void> {
  const { endpoint, outbox, ledger, metrics, publicUrl } = context;
  const { attempts } = delivery;
  if (endpoint.teams && !(await isForTeams(ledger, delivery.notice, endpoint.teams))) return outbox.remove(delivery);
  const notice = await upToDate(ledger, delivery.notice);
  if (notice === "later") return outbox.putBack(delivery);
  // A program is told of an exception that has closed, with its status. A person is asked only about an open one.
  const isStale = notice === "nothing" || (endpoint.form === "slack" && (notice.state?.status ?? "open") !== "open");
  if (isStale) return outbox.remove(delivery);
  const message = messageFor(endpoint, await maskedNotice(ledger, notice), {
    ledger: ledger.head.governance.ledger,
    publicUrl,
  });
  const failure = await post(endpoint.url, message);
  const wait = BACK_OFF_SECONDS[attempts - 1];
  const outcome = !failure ? "delivered" : wait === undefined ? "abandoned" : "failed";
  metrics.noteWebhook(endpoint.form, outcome);
  if (failure) {
    const fields = { host: new URL(endpoint.url).host, index: notice.index, attempts, cause: failure.cause };
    log(outcome === "failed" ? "warn" : "error", `webhook_${outcome}`, fields);
  }
  if (!failure || wait === undefined) return outbox.remove(delivery);
  // The jitter keeps a backlog from coming due all at once.
  return outbox.postpone(delivery, Math.max(wait * (1 + Math.random() / 5), Math.min(failure.retryAfter ?? 0, 3600)));
}

/** Gives nothing on success. A redirect is a failure: following it would send the message where nobody chose. */
async function post(url: string, message: RequestInit): Promise<{ cause: string; retryAfter?: number } | undefined> {
  try {
    const signal = AbortSignal.timeout(ANSWER_LIMIT_MS);
    const { ok, status, headers, body } = await fetch(url, { ...message, method: "POST", redirect: "manual", signal });
    await body?.cancel().catch(() => undefined);
    return ok ? undefined : { cause: `status ${status}`, retryAfter: Number(headers.get("retry-after")) || 0 };
  } catch (error) {
    const { name, cause } = error as { name: string; cause?: { code?: string } };
    return { cause: cause?.code ?? name };
  }
}

/** Signed now, since receivers refuse an old timestamp. Its id is the same in every attempt. */
function messageFor(endpoint: Endpoint, notice: Notice, origin: Origin): Pick<RequestInit, "headers" | "body"> {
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
