// A server may answer a call with `input_required`, and the client then sends the call again with the input.
import { canonicalJson } from "../../core/crypto/canonical.ts";
import { isJsonObject, type Json, type JsonObject } from "../../core/records/json.ts";

interface Paused<Call> {
  call: Call;
  /** What the next round must repeat. */
  identity: string;
  asked: string[];
  expires: number;
}

const KEPT_MILLISECONDS = 3_600_000;
const MOST_KEPT = 100;

function identityOf({ name, arguments: args }: JsonObject, requestState: Json | undefined): string {
  return canonicalJson([name ?? null, args ?? {}, requestState ?? null]);
}

/** The admitted calls whose server waits for more input. */
export class PausedCalls<Call> {
  #paused: Paused<Call>[] = [];

  /** Keeps the call if `result` asks for another round of it. */
  note(call: Call, { params, result }: { params: JsonObject; result: Json | undefined }): void {
    if (!isJsonObject(result) || result.resultType !== "input_required") return;
    const asked = isJsonObject(result.inputRequests) ? Object.keys(result.inputRequests) : [];
    // Its next round could not be told from a second call.
    if (asked.length === 0 && typeof result.requestState !== "string") return;
    const identity = identityOf(params, result.requestState);
    this.#paused = [
      ...this.#paused.slice(1 - MOST_KEPT),
      { call, identity, asked, expires: Date.now() + KEPT_MILLISECONDS },
    ];
  }

  /** The call that `params` carries on, once: the same tool and arguments, the server's state, and only input that it asked for. */
  take(params: JsonObject): Call | undefined {
    const answered = isJsonObject(params.inputResponses) ? Object.keys(params.inputResponses) : [];
    if (answered.length === 0 && typeof params.requestState !== "string") return undefined;
    const sent = identityOf(params, params.requestState);
    // The latest, since a client may have given up on an earlier one that was just the same.
    const place = this.#paused.findLastIndex(
      ({ identity, asked, expires }) =>
        identity === sent && Date.now() < expires && answered.every((name) => asked.includes(name)),
    );
    return place < 0 ? undefined : this.#paused.splice(place, 1)[0]!.call;
  }
}
