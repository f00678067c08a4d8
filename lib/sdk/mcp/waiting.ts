import type { Decision } from "../../core/records/decision.ts";
import { isJsonObject, type Json, type JsonObject } from "../../core/records/json.ts";
import type { Duration } from "../../core/records/names.ts";
import type { Wait } from "../await-answer.ts";
import { DEFAULT_WAIT } from "../hooks/timeouts.ts";
import { linkOf } from "../local/denial.ts";
import { notifyPerson } from "../local/notify.ts";

/** Inside the minute that clients commonly allow a call, so that the model gets the link and not a timeout. */
export const SHORT_WAIT = "45s";

/** The client's name, from `initialize` or, where there is no handshake, from any request. */
export function clientNameIn(message: Json): string | undefined {
  const params = isJsonObject(message) && isJsonObject(message.params) ? message.params : {};
  const info = isJsonObject(params._meta) ? params._meta["io.modelcontextprotocol/clientInfo"] : undefined;
  const named = info ?? params.clientInfo;
  return isJsonObject(named) && typeof named.name === "string" ? named.name : undefined;
}

/** Claude Code allows a call hours, as long as it reports progress. */
export function defaultWaitOf(client: string | undefined): Duration {
  return client === "claude-code" ? DEFAULT_WAIT : SHORT_WAIT;
}

/** One call's wait. Its progress notifications carry the link, and restart the limit of a client that lets them. */
export function waitOfCall(
  { _meta: meta }: JsonObject,
  options: { milliseconds: number; url: string; isWanted: () => boolean; toClient: (line: string) => void },
): Wait {
  const { milliseconds, url, isWanted, toClient } = options;
  const progressToken = isJsonObject(meta) ? meta.progressToken : undefined;
  const until = Date.now() + milliseconds;
  let [message, count] = ["", 0];
  return {
    until,
    onEscalation(decision: Decision): void {
      if (Date.now() >= until || !isWanted()) return;
      message = `Holdfast: waiting for approval at ${linkOf(decision, url)}`;
      process.stderr.write(`${message}\n`);
      notifyPerson(decision, url);
    },
    isWanted(): boolean {
      if (!isWanted()) return false;
      // Progress must rise, and the server's own comes after this.
      const params = { progressToken, progress: ++count / 1e6, message };
      if (message && progressToken !== undefined)
        toClient(JSON.stringify({ jsonrpc: "2.0", method: "notifications/progress", params }));
      return true;
    },
  };
}
