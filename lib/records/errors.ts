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

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
