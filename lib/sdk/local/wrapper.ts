// What a process needs that stands in for a command.
import { fstatSync } from "node:fs";

/** The status when the command was refused, or its changes were not applied. */
export const NOT_DONE = 126;

/** The signals that are passed on to the command. */
export const FORWARDED = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

/** Do both streams lead to one place, as after `2>&1`? Two pipes would lose their order. */
export function mergesOutput(): boolean {
  const [out, error] = [fstatSync(1), fstatSync(2)];
  return out.ino !== 0 && out.dev === error.dev && out.ino === error.ino;
}
