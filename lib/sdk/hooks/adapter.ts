import type { JsonObject } from "../../core/records/json.ts";
import type { Wait } from "../await-answer.ts";
import type { Credentials } from "../local/credentials.ts";

export interface HookSettings extends Credentials {
  project: string;
  milliseconds: number;
  wait: Wait;
}

/** With neither member, the hook prints nothing: `allow` would skip the user's own permission prompt. */
export interface Reply {
  /** Why the call must not run. */
  denial?: string;
  /** What the model should know besides. */
  context?: string;
}

/** One client's side of `holdfast hook`. It gets every event as the client wrote it. A thrown `Refusal` is a denial. */
export type Adapter = (input: JsonObject, settings: HookSettings) => Promise<Reply>;
