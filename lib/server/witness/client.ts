import { parseCheckpoint, parseTreeSize } from "../../core/crypto/checkpoint.ts";
import { verifyCosignature } from "../../core/crypto/cosignature.ts";
import { parseNote } from "../../core/crypto/note.ts";
import { parseKeyFor } from "../../core/crypto/verifier-key.ts";
import { HoldfastError, isHoldfastError } from "../../core/records/errors.ts";
import { ADD_CHECKPOINT_PATH, formatSubmission, readBody } from "./protocol.ts";

export interface CheckpointSubmission {
  /** The witness's prefix, without `/add-checkpoint`. */
  url: string;
  witnessKey: string;
  note: string;
  /** The size that the witness last cosigned, or 0 if that is not known. */
  oldSize: number;
  /** The consistency proof from that size to the note's. */
  proveFrom: (oldSize: number) => Promise<Uint8Array[]>;
  /** Cancels the submission. Each request also has its own time limit. */
  signal?: AbortSignal;
}

const TIMEOUT_MILLISECONDS = 10_000;
const MAX_ATTEMPTS = 4;

/**
 * The witness's verified cosignature line, ready to be appended to the note. It throws `unavailable` if trying later may
 * help, `conflict` if the witness has seen a longer ledger (`details.size`), and `fork` if it has seen another history.
 */
export async function submitCheckpoint(submission: CheckpointSubmission): Promise<string> {
  const { witnessKey, note, proveFrom, signal } = submission;
  const { name } = parseKeyFor("cosignature", witnessKey);
  const endpoint = endpointOf(submission.url);
  const { size } = parseCheckpoint(note);
  let oldSize = submission.oldSize <= size ? submission.oldSize : 0;
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const proof = oldSize === 0 || oldSize === size ? [] : await proveFrom(oldSize);
    const { status, body } = await post(endpoint, formatSubmission({ oldSize, proof, note }), signal);
    if (status === 200) return cosignatureIn(body, submission);
    if (status !== 409) throw refusal(name, status);
    const known = sizeIn(body, name);
    if (known > size) {
      const message = `The witness ${name} has cosigned ${known} records, more than this checkpoint's ${size}.`;
      throw new HoldfastError("conflict", message, { size: known });
    }
    // Version 1.0.0 of the protocol answers 409 to another root at the same size. A race does too, but not each time.
    if (attempt === MAX_ATTEMPTS - 1 && known === size && oldSize === size) throw refusal(name, 422);
    oldSize = known;
  }
  throw new HoldfastError("unavailable", `The witness ${name} did not settle on the size that it last cosigned.`);
}

function endpointOf(prefix: string): URL {
  const url = URL.canParse(prefix) ? new URL(prefix) : undefined;
  if (!url || !["http:", "https:"].includes(url.protocol) || url.username || url.password) {
    throw new HoldfastError("invalid", "A witness's address must be an http or https URL, without a password.");
  }
  url.pathname = url.pathname.replace(/\/+$/, "") + ADD_CHECKPOINT_PATH;
  return url;
}

async function post(endpoint: URL, body: string, cancel?: AbortSignal): Promise<{ status: number; body: string }> {
  const timeout = AbortSignal.timeout(TIMEOUT_MILLISECONDS);
  const signal = cancel ? AbortSignal.any([cancel, timeout]) : timeout;
  try {
    // A witness is another party, so it does not get to send this server elsewhere.
    const response = await fetch(endpoint, { method: "POST", body, redirect: "manual", signal });
    const chunks = response.body as AsyncIterable<Uint8Array> | null;
    return { status: response.status, body: chunks ? await readBody(chunks) : "" };
  } catch (error) {
    const code = (error as { cause?: { code?: string } }).cause?.code ?? "no connection";
    const cause = timeout.aborted ? "timed out" : signal.aborted ? "cancelled" : code;
    const fault = isHoldfastError(error) ? "sent an answer that cannot be read" : `did not answer (${cause})`;
    throw new HoldfastError("unavailable", `The witness at ${endpoint.origin} ${fault}.`);
  }
}

function cosignatureIn(lines: string, { note, witnessKey }: CheckpointSubmission): string {
  const { text } = parseNote(note);
  try {
    const cosigned = `${text}\n${lines}`;
    // An empty line in the answer would move the end of the text, and so what is being vouched for.
    if (parseNote(cosigned).text === text) return verifyCosignature(cosigned, witnessKey).line;
  } catch (error) {
    if (!isHoldfastError(error, "invalid")) throw error;
  }
  throw new HoldfastError("bad_signature", "The witness's answer is not a cosignature.");
}

function sizeIn(body: string, name: string): number {
  try {
    return parseTreeSize(body.trim());
  } catch {
    throw new HoldfastError("unavailable", `The witness ${name} answered 409 without a size.`);
  }
}

/** The witness's own words are never repeated: they would end up in this server's log. */
function refusal(name: string, status: number): HoldfastError {
  if (status === 403) return new HoldfastError("forbidden", `The witness ${name} does not trust this ledger's key.`);
  if (status === 404) return new HoldfastError("not_found", `The witness ${name} does not follow this ledger.`);
  if (status === 422) return new HoldfastError("fork", `The witness ${name} has cosigned another history.`);
  const isPassing = status === 408 || status === 429 || status >= 500;
  return new HoldfastError(isPassing ? "unavailable" : "invalid", `The witness ${name} answered ${status}.`);
}
