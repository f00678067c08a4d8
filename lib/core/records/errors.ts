export type ErrorCode =
  | "invalid"
  | "broken_chain"
  | "unauthenticated"
  | "bad_signature"
  | "forbidden"
  | "not_eligible"
  | "not_found"
  | "conflict"
  | "gap"
  | "fork"
  | "not_yet"
  | "already_voted"
  | "closed"
  | "too_large"
  | "busy"
  | "unavailable"
  | "halted"
  | "corrupt";

/** An expected refusal: a stable code for programs and a plain sentence for people. */
export class HoldfastError extends Error {
  override readonly name = "HoldfastError";
  readonly code: ErrorCode;
  /** Further fields of the error's JSON form, such as `expected` for a gap. */
  readonly details: Record<string, unknown>;

  constructor(code: ErrorCode, message: string, details: Record<string, unknown> = {}) {
    super(message);
    this.code = code;
    this.details = details;
  }
}

/** Next bundles its own copy of this module, so `instanceof` would miss the server's errors. */
export function isHoldfastError(error: unknown, code?: ErrorCode): error is HoldfastError {
  if (!(error instanceof Error) || error.name !== "HoldfastError") return false;
  return code === undefined || (error as HoldfastError).code === code;
}

/** Anything can be thrown. Of an object that has no message only its name and code are shown: the rest may be content. */
export function messageOf(error: unknown): string {
  if (typeof error !== "object" || error === null) return String(error);
  const { message, errors, name, code, errno } = error as Record<string, unknown>;
  if (typeof message === "string" && message !== "") return message;
  if (Array.isArray(errors) && errors.length > 0) return errors.map(messageOf).join("; ");
  const parts = [name, code ?? errno].filter((part) => typeof part === "string" || typeof part === "number");
  return parts.join(" ") || "a failure that gave no reason";
}
