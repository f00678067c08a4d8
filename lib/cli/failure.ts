import { getSystemErrorMap } from "node:util";
import { isHoldfastError, messageOf } from "../core/records/errors.ts";
import { warn } from "./output.ts";

interface SystemError extends NodeJS.ErrnoException {
  address?: string;
  port?: number;
}

/** Exactly one line on standard error. */
export function complain(text: string): void {
  warn(
    `holdfast: ${text
      .trim()
      .split("\n")
      .map((line) => line.trim())
      .join(" ")}`,
  );
}

/** One plain sentence for whatever ended a command. */
export function describeFailure(error: unknown): string {
  if (isHoldfastError(error)) return error.message;
  if (isSystemError(error)) {
    const cause = getSystemErrorMap().get(error.errno ?? 0)?.[1];
    const subject = error.path ?? (error.port === undefined ? error.address : `${error.address}:${error.port}`);
    if (cause === undefined) return error.message;
    return subject === undefined ? `${cause} (${error.syscall})` : `${subject}: ${cause}`;
  }
  return `unexpected error: ${messageOf(error)} (set HOLDFAST_DEBUG=1 to see where)`;
}

function isSystemError(error: unknown): error is SystemError {
  return error instanceof Error && "syscall" in error;
}
