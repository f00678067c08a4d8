import type { ErrorCode } from "../core/records/errors.ts";

export const STATUS: Record<ErrorCode, number> = {
  invalid: 400,
  broken_chain: 400,
  unauthenticated: 401,
  bad_signature: 401,
  forbidden: 403,
  not_eligible: 403,
  not_found: 404,
  conflict: 409,
  gap: 409,
  fork: 409,
  not_yet: 409,
  already_voted: 409,
  closed: 409,
  too_large: 413,
  busy: 429,
  corrupt: 500,
  unavailable: 503,
  halted: 503,
};
