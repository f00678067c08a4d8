// What a process needs that stands in for a command.
import { fstatSync } from "node:fs";

/** The status when the command was refused, or its changes were not applied. */
export const NOT_DONE = 126;

/**
 * How a command ends, given what became of its changes. A suite that passed on a copy says nothing of the project until
 * that copy is applied. While it waits for a person, the command has neither passed nor failed.
 */
export function endingOf(own: number, changes: string): { status: number; ok: boolean | null } {
  if (["applied", "none", "unmeasured"].includes(changes)) return { status: own, ok: own === 0 };
  return { status: NOT_DONE, ok: changes === "waiting" && own === 0 ? null : false };
}

/** The signals that are passed on to the command. */
export const FORWARDED = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

/** Do both streams lead to one place, as after `2>&1`? Two pipes would lose their order. */
export function mergesOutput(): boolean {
  const [out, error] = [fstatSync(1), fstatSync(2)];
  return out.ino !== 0 && out.dev === error.dev && out.ino === error.ino;
}
