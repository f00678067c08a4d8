import type { Decision } from "../../core/records/decision.ts";
import { linkOf } from "./denial.ts";

const TITLE = "Holdfast: your agent waits for approval";
const SHOW = `display notification (item 1 of argv) with title "${TITLE}"`;

/**
 * Shows the request's link on the desktop, if there is one, since no client lets a running hook write to its terminal.
 * The programs have whole paths, because an agent may be able to write to a folder on the PATH.
 */
export function notifyPerson(decision: Decision, url: string): void {
  if (process.env.HOLDFAST_NOTIFY === "off") return;
  const text = `Answer at ${linkOf(decision, url)}`;
  const [program, args] =
    process.platform === "darwin"
      ? ["/usr/bin/osascript", ["-e", "on run argv", "-e", SHOW, "-e", "end run", text]]
      : ["/usr/bin/notify-send", ["--app-name=Holdfast", TITLE, text]];
  const { spawn } = process.getBuiltinModule("node:child_process");
  spawn(program, args, { stdio: "ignore" })
    .on("error", () => {})
    .unref();
}
